import { basename, dirname } from 'node:path';
import { TaskgateError } from '../core/errors.ts';
import { parseObject } from '../store/lines.ts';
import { readText } from '../store/read.ts';
import { isBeads, readBeads } from './formats/beads.ts';
import { isListTask, readTaskList } from './formats/claude-code.ts';
import { isTaskMaster, readTaskMaster } from './formats/task-master.ts';
import { readWoodFired } from './formats/wood-fired.ts';
import { isWoodFired } from './formats/wood-fired-records.ts';
import { assertFewEnough, filledLines, MAX_FILE_BYTES, parseJson } from './input.ts';
import { isExport, readExport } from './native/read.ts';
import type { Source } from './source.ts';

/** Reads one file by what it holds, whatever its name. Undefined if it is no backlog. */
export function readFile(path: string): Source | undefined {
  if (/\.(db|sqlite3?)$/.test(path))
    throw new TaskgateError(
      'invalid_file',
      `${path} is a database. Save its tasks as JSON first; docs/importing.md says how.`,
    );
  const text = readText(path, MAX_FILE_BYTES) ?? '';
  const opening = text
    .split('\n', 20)
    .map((line) => (line.startsWith('{') || line.length < 4096 ? parseObject(line) : undefined));
  if (opening.some(isExport)) return readExport(path, filledLines(text, path));
  if (opening.some(isBeads) && !text.trimStart().startsWith('[')) return readBeads(path, filledLines(text, path));
  if (!/^\s*[[{]/.test(text) && !/\.jsonl?$/.test(path)) return undefined;
  if (!text.trim()) return undefined;

  // Pages that were appended to one file are a document each.
  const documents =
    opening[0] && opening[1]
      ? filledLines(text, path).map((line) => parseJson(line.text, `${path}:${line.number}`))
      : [parseJson(text, path)];
  const [document] = documents;
  if (isListTask(document) && documents.length === 1) return readTaskList(dirname(path), [basename(path)]);
  if (documents.some(isWoodFired)) return readWoodFired(path, documents);
  if (isTaskMaster(document) && documents.length === 1) return readTaskMaster(path, document);
  const records = documents.flat();
  if (!records.some(isBeads)) return undefined;
  assertFewEnough(records.length, path);
  return readBeads(
    path,
    records.map((record, index) => ({ number: index + 1, text: JSON.stringify(record) })),
  );
}
