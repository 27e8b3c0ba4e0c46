import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { TaskgateError } from '../core/errors.ts';
import { readText } from '../store/read.ts';
import { readBacklogMd } from './formats/backlog-md.ts';
import { isListTask, LIST_FILE, readTaskList } from './formats/claude-code.ts';
import { readKanban } from './formats/kanban-agent.ts';
import { readWoodFired } from './formats/wood-fired.ts';
import { isWoodFired } from './formats/wood-fired-records.ts';
import { MAX_FILE_BYTES, namesIn, parseJson } from './input.ts';
import { readFile } from './read-file.ts';
import { type Source, tryRecord } from './source.ts';

/** The backlogs that are kept in this very folder. */
export function readFolder(dir: string): Source[] {
  const names = namesIn(dir, /^[^.].*\.jsonl?$/);
  const isFile = (name: string): boolean => lstatSync(join(dir, name)).isFile();
  const jsonFiles = names.filter((name) => name.endsWith('.json') && isFile(name));
  const { documents, skipped } = readDocuments(dir, jsonFiles);
  const readFirstOf = (usual: string[]): Source | undefined => {
    const name = usual.find((name) => names.includes(name) && isFile(name));
    return name ? readFile(join(dir, name)) : undefined;
  };
  const listed = names.filter((name) => LIST_FILE.test(name));
  const isTaskList = listed.length > 0 && (documents.length === 0 || documents.some(isListTask));
  const woodFired = documents.some(isWoodFired) ? readWoodFired(dir, documents) : undefined;
  woodFired?.skipped.unshift(...skipped);
  const sources = [
    readKanban(dir) ?? readBacklogMd(dir),
    readFirstOf(['issues.jsonl', 'beads.jsonl']),
    isTaskList ? readTaskList(dir, listed) : undefined,
    woodFired ?? readFirstOf(['tasks.json']),
  ].filter((source) => source !== undefined);
  if (sources.some(({ format }) => format === 'taskgate'))
    throw new TaskgateError(
      'validation_error',
      `${dir} holds a Taskgate export, which may bring commands. Name the file itself to import it.`,
    );
  if (dir.endsWith('/.beads'))
    sources[0]?.warnings.push(
      'This file may be older than the beads database. `bd export -o issues.jsonl` writes a fresh one',
    );
  return sources;
}

/** Any folder may hold JSON that is not ours to judge, so a broken file counts only if the folder proves a backlog. */
function readDocuments(dir: string, names: string[]): { documents: unknown[]; skipped: Source['skipped'] } {
  const documents: unknown[] = [];
  const skipped: Source['skipped'] = [];
  for (const name of names) {
    tryRecord({ path: dir, skipped }, name, () =>
      documents.push(parseJson(readText(join(dir, name), MAX_FILE_BYTES) ?? '', name)),
    );
  }
  return { documents, skipped };
}
