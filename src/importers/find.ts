import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { isWithin } from '../git/repository.ts';
import { backlogSettings } from './formats/backlog-md.ts';
import { LIST_FILE } from './formats/claude-code.ts';
import { namesIn, naturally } from './input.ts';
import { readFile } from './read-file.ts';
import { readFolder } from './read-folder.ts';
import type { Source } from './source.ts';

/** Where each tool keeps its tasks in a project. */
const USUAL_PLACES = [
  'work-items',
  'backlog',
  '.backlog',
  '.beads',
  '.taskmaster/tasks',
  'tasks',
  '.tasks',
  '.claude/tasks',
];
/** A backlog in one of these is a sample or someone else's, and an import cannot be undone. */
const NOT_SEARCHED = /^(\.|(node_modules|vendor|_*(tests?|fixtures)_*|testdata|spec|examples?)$)/i;
const MAX_DEPTH = 4;
const MAX_FOLDERS = 2000;

/** The backlogs at a path: a file, a tool's folder, a project that holds one, or a folder of those. */
export function findSources(named: string): Source[] {
  const path = unlessMissing(() => realpathSync.native(named));
  if (!path) throw new TaskgateError('validation_error', `${named} does not exist. Name a backlog's file or folder.`);
  const sources = statSync(path).isDirectory()
    ? search(path)
    : [readFile(path)].filter((source) => source !== undefined);
  if (sources.length > 0) return sources;
  throw new TaskgateError('validation_error', `Found no tasks to import in ${path}. ${adviceFor(path)}`);
}

function adviceFor(path: string): string {
  const isBacklog = (dir: string): boolean =>
    ['pending', 'done', 'config.yml'].some((name) => existsSync(join(dir, name)));
  const above = [dirname(path), dirname(dirname(path))].find(isBacklog);
  if (above) return `Name the whole backlog, ${above}.`;
  if (path.includes('/.claude/tasks')) return 'Claude Code deletes the files of a list once it is complete.';
  const usual =
    'Name the files of kanban-agent, Backlog.md, beads (`bd export -o issues.jsonl`), task-master, Claude Code or wood-fired-tasks, or the file that `taskgate export` wrote.';
  return path.endsWith('.json') ? `If it is one of several saved responses, name their folder. ${usual}` : usual;
}

/** Stops at the first level that holds a backlog, so that a project's test data is not taken for its tasks. */
function search(top: string): Source[] {
  let visited = 0;
  const visit = (dir: string, depth: number): Source[] => {
    if (++visited > MAX_FOLDERS)
      throw new TaskgateError(
        'validation_error',
        `${top} holds more than ${MAX_FOLDERS} folders to search. Name the backlog's own folder.`,
      );
    const configured = backlogSettings([join(dir, 'backlog.config.yml')])('backlog_directory') ?? '';
    const real = ['', ...USUAL_PLACES, configured].map(
      (place) => unlessMissing(() => realpathSync.native(join(dir, place))) ?? dir,
    );
    const places = [...new Set(real)].filter((place) => isWithin(top, place));
    const found = places.flatMap((place) => [...readFolder(place), ...onlyList(place)]);
    return found.length > 0 || depth === MAX_DEPTH
      ? found
      : subfolders(dir).flatMap((inner) => visit(inner, depth + 1));
  };
  return visit(top, 0);
}

/** Claude Code keeps the lists of all projects together, and nothing in a list says whose it is. */
function onlyList(dir: string): Source[] {
  if (!dir.endsWith('/.claude/tasks')) return [];
  const lists = subfolders(dir).filter((list) => namesIn(list, LIST_FILE).length > 0);
  if (lists.length <= 1) return lists.flatMap(readFolder);
  const names = lists.map((list) => basename(list)).join(', ');
  throw new TaskgateError(
    'validation_error',
    `${dir} holds several lists, which may belong to different projects. Name one: ${names}.`,
  );
}

function subfolders(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NOT_SEARCHED.test(entry.name))
    .map(({ name }) => join(dir, name))
    .sort(naturally);
}
