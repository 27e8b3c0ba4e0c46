import { readdirSync } from 'node:fs';
import { unlessMissing } from '../core/errors.ts';
import { readCache, versionOf, writeCache } from '../workspace/cache.ts';
import { newestTask } from '../workspace/census.ts';
import { isTaskFolder, TASK_FOLDER } from '../workspace/own-files.ts';

/** Below this many names, listing the folder is as quick as reading a cache. */
const WORTH_CACHING = 200;

/** Splitting the listing costs as much as searching it this often. */
const SEARCHES_BEFORE_SPLITTING = 50;

type Listing = {
  version: number;
  /** Each between slashes. */
  names: string;
  searches: number;
  sorted?: string[];
  byNumber?: Map<number, string[]>;
};

const listings = new Map<string, Listing>();

/** The task folders with a number: one, or several after a merge. */
export function foldersNumbered(root: string, id: number): string[] {
  const known = knownListing(root);
  // The task that was just added is the likeliest to be asked for, and adding it outdated the listing.
  const newest = known ? undefined : newestTask(root);
  if (newest && Number.parseInt(newest, 10) === id && isTaskFolder(root, newest)) return [newest];
  const current = known ?? freshListing(root);
  if (++current.searches === SEARCHES_BEFORE_SPLITTING) current.byNumber = byNumber(current.names.split('/'));
  const found = current.byNumber ? (current.byNumber.get(id) ?? []) : search(current.names, id);
  return found.filter((name) => isTaskFolder(root, name));
}

/** Every name under tasks/ that is shaped like a task's, highest number first. Some may hold no task.md. */
export function numberedFolders(root: string): string[] {
  const current = listing(root);
  current.sorted ??= highestFirst(current.names.split('/'));
  return current.sorted;
}

export function namesUnderTasks(root: string): string[] {
  return listing(root).names.split('/').filter(Boolean);
}

function highestFirst(names: string[]): string[] {
  // The listing is nearly in order already, which reversing keeps and the sort makes use of.
  return names
    .toReversed()
    .filter((name) => TASK_FOLDER.test(name))
    .map((name) => ({ name, id: Number.parseInt(name, 10) }))
    .sort((a, b) => b.id - a.id || (a.name < b.name ? 1 : -1))
    .map(({ name }) => name);
}

function search(names: string, id: number): string[] {
  const found: string[] = [];
  for (let at = names.indexOf(`${id}-`); at >= 0; at = names.indexOf(`${id}-`, at + 1)) {
    let start = at;
    while (names[start - 1] === '0') start--;
    if (names[start - 1] === '/') found.push(names.slice(start, names.indexOf('/', at)));
  }
  return found;
}

function byNumber(names: string[]): Map<number, string[]> {
  const groups = new Map<number, string[]>();
  for (const name of names) {
    const id = Number.parseInt(name, 10);
    groups.set(id, groups.get(id)?.concat(name) ?? [name]);
  }
  return groups;
}

function listing(root: string): Listing {
  return knownListing(root) ?? freshListing(root);
}

/** A listing counts only while tasks/ itself is unchanged. */
function knownListing(root: string): Listing | undefined {
  const version = versionOf(`${root}/tasks`);
  const known = listings.get(root);
  if (known?.version === version) return known;
  const names = readCache(root, 'folders', `${version}`);
  return names === undefined ? undefined : keep(root, version, names);
}

function freshListing(root: string): Listing {
  const version = versionOf(`${root}/tasks`);
  const listed = unlessMissing(() => readdirSync(`${root}/tasks`)) ?? [];
  const names = `/${listed.join('/')}/`;
  if (version && listed.length >= WORTH_CACHING) writeCache(root, 'folders', `${version}`, names);
  return keep(root, version, names);
}

function keep(root: string, version: number, names: string): Listing {
  const current = { version, names, searches: 0 };
  listings.set(root, current);
  return current;
}
