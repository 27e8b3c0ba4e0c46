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

/** Folders that a watcher knows to be as they were when they were added. */
export type Untouched = { has(folder: string): boolean; add(folder: string): unknown };

type Index = Map<string, [version: number, row: Row]>;

const UNLISTED = ['checks', 'repos', 'created_at'] as const;
const LISTED = (Object.keys(EMPTY_FIELDS) as (keyof Fields)[]).filter(
  (key) => !UNLISTED.some((other) => other === key),
);
const CACHE_KEY = 'rows';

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
export function scanRows({ root }: Workspace, visit: (row: Row) => boolean | undefined, untouched?: Untouched): number {
  const index = indexes.get(root) ?? loadIndex(root);
  indexes.set(root, index);
  const folders = numberedFolders(root);
  const now = Date.now();
  let reread = 0;
  let unvisited = folders.length;
  for (const folder of folders) {
    unvisited--;
    let entry = index.get(folder);
    if (!entry || !untouched?.has(folder)) {
      const version = versionOrUnknown(`${root}/tasks/${folder}/task.md`, now);
      if (version === 0) continue;
      if (entry?.[0] !== version) {
        entry = [version, readRow(root, folder)];
        index.set(folder, entry);
        if (version) reread++;
      }
      untouched?.add(folder);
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
  try {
    const task = readTask(locate(root, folder));
    return toRow(folder, task, task.problems[0]);
  } catch (error) {
    return toRow(folder, { ...EMPTY_FIELDS, title: folder }, asTaskgateError(error).message);
  }
}

export function toRow(slug: string, fields: Fields, problem?: string): Row {
  const row = bareRow(slug);
  for (const key of LISTED) {
    const value = fields[key];
    if (value !== null && `${value}` !== '') (row as Record<string, unknown>)[key] = value;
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

/** Rows are saved without what their folder's name or a default says, which nearly halves the time to load them. */
function loadIndex(root: string): Index {
  const index: Index = new Map();
  try {
    const saved: [number, string, Partial<Row>][] = JSON.parse(readCache(root, 'index', CACHE_KEY) ?? '[]');
    for (const entry of saved) index.set(entry[1], [entry[0], Object.assign(bareRow(entry[1]), entry[2])]);
  } catch {
    index.clear();
  }
  return index;
}

function saveIndex(root: string, folders: string[], index: Index): void {
  const saved = folders.flatMap((folder) => {
    const [version, row] = index.get(folder) ?? [];
    if (!version || !row || row.problem) return [];
    const bare = bareRow(folder);
    return [
      [
        version,
        folder,
        Object.fromEntries(Object.entries(row).filter(([key, value]) => value !== bare[key as keyof Row])),
      ],
    ];
  });
  writeCache(root, 'index', CACHE_KEY, JSON.stringify(saved));
}

function bareRow(slug: string): Row {
  const { title, date, status, status_detail, projects, trips, priority } = EMPTY_FIELDS;
  return {
    path: `tasks/${slug}`,
    id: Number.parseInt(slug, 10),
    slug,
    title,
    date,
    status,
    status_detail,
    projects,
    trips,
    priority,
  };
}
