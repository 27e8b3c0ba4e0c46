import { asTaskgateError } from '../core/errors.ts';
import { readCache, versionOf, writeCache } from '../workspace/cache.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { EMPTY_FIELDS, type Fields, STATUSES } from './fields.ts';
import { numberedFolders } from './folders.ts';
import { locate, readTask } from './task.ts';

type Always = 'title' | 'date' | 'status' | 'status_detail' | 'projects' | 'trips' | 'priority';

/** A task in a listing: task-agent's columns, then whichever other fields are set. `slug` is the folder's name. */
export type Row = { path: string; id: number; slug: string } & Pick<Fields, Always> &
  Partial<Omit<Fields, Always | (typeof UNLISTED)[number]>> & { problem?: string };

type Index = Map<string, [version: number, row: Row]>;

const UNLISTED = ['checks', 'repos', 'created_at'] as const;
const OPTIONAL = (Object.keys(EMPTY_FIELDS) as (keyof Fields)[]).filter(
  (key) => !UNLISTED.some((other) => other === key),
);
const CACHE_KEY = 'rows-1';

const indexes = new Map<string, Index>();

/** Every task, highest number first. The rows are shared with later calls, and must not be changed. */
export function allRows(workspace: Workspace): Row[] {
  const rows: Row[] = [];
  scanRows(workspace, (row) => void rows.push(row));
  return rows;
}

/**
 * Visits the tasks, highest number first, until `visit` returns false. Each row is checked against its task.md as it
 * is reached, so a hand edit shows at once and a page costs what it holds. Returns how many folders it did not reach.
 */
export function scanRows({ root }: Workspace, visit: (row: Row) => boolean | undefined): number {
  const index = indexes.get(root) ?? loadIndex(root);
  indexes.set(root, index);
  const folders = numberedFolders(root);
  const now = Date.now();
  let reread = 0;
  let unvisited = folders.length;
  for (const folder of folders) {
    unvisited--;
    const version = versionOrUnknown(`${root}/tasks/${folder}/task.md`, now);
    if (version === 0) continue;
    let entry = index.get(folder);
    if (entry?.[0] !== version) {
      entry = [version, readRow(root, folder)];
      index.set(folder, entry);
      if (version) reread++;
    }
    if (visit(entry[1]) === false) break;
  }
  // Saving costs as much as rereading one file in fifty.
  if (reread * 50 > folders.length) saveIndex(root, folders, index);
  return unvisited;
}

export function rebuildIndex({ root }: Workspace): Row[] {
  indexes.set(root, new Map());
  return allRows({ root });
}

export function countByStatus(rows: Row[]): Record<string, number> {
  const counts: Record<string, number> = Object.fromEntries(STATUSES.map((status) => [status, 0]));
  for (const { status } of rows) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

/** A broken file still gives a row, which names its problem. */
export function readRow(root: string, folder: string): Row {
  const location = locate(root, folder);
  try {
    const task = readTask(location);
    return toRow(location.id, folder, task, task.problems[0]);
  } catch (error) {
    return toRow(location.id, folder, { ...EMPTY_FIELDS, title: folder }, asTaskgateError(error).message);
  }
}

export function toRow(id: number, slug: string, fields: Fields, problem?: string): Row {
  const { title, date, status, status_detail, projects, trips, priority } = fields;
  const row: Row = { path: `tasks/${slug}`, id, slug, title, date, status, status_detail, projects, trips, priority };
  for (const key of OPTIONAL) {
    const value = fields[key];
    if (value !== null && value !== EMPTY_FIELDS[key] && `${value}` !== '')
      (row as Record<string, unknown>)[key] = value;
  }
  if (problem) row.problem = problem;
  return row;
}

/** One folder that cannot be entered must not hide the rest. */
function versionOrUnknown(path: string, now: number): number {
  try {
    return versionOf(path, now);
  } catch {
    return Number.NaN;
  }
}

function loadIndex(root: string): Index {
  const index: Index = new Map();
  try {
    for (const entry of JSON.parse(readCache(root, 'index', CACHE_KEY) ?? '[]')) index.set(entry[1].slug, entry);
  } catch {
    index.clear();
  }
  return index;
}

function saveIndex(root: string, folders: string[], index: Index): void {
  const entries = folders.map((folder) => index.get(folder)).filter((entry) => entry?.[0] && !entry[1].problem);
  writeCache(root, 'index', CACHE_KEY, JSON.stringify(entries));
}
