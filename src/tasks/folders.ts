import { readdirSync } from 'node:fs';
import { unlessMissing } from '../core/errors.ts';
import { readCache, versionOf, writeCache } from '../workspace/cache.ts';
import { isTaskFolder, TASK_FOLDER } from '../workspace/own-files.ts';

/** Below this many names, listing the folder is as quick as reading a cache. */
const WORTH_CACHING = 200;

const listings = new Map<string, { version: number; names: string; sorted?: string[] }>();

/** The task folders with a number: one, or several after a merge. The search does not split the listing. */
export function foldersNumbered(root: string, id: number): string[] {
  const { names } = listing(root);
  const found: string[] = [];
  for (let at = names.indexOf(`${id}-`); at >= 0; at = names.indexOf(`${id}-`, at + 1)) {
    let start = at;
    while (names[start - 1] === '0') start--;
    if (names[start - 1] === '/') found.push(names.slice(start, names.indexOf('/', at)));
  }
  return found.filter((name) => isTaskFolder(root, name));
}

/** Every name under tasks/ that is shaped like a task's, highest number first. Some may hold no task.md. */
export function numberedFolders(root: string): string[] {
  const current = listing(root);
  current.sorted ??= highestFirst(current.names.split('/'));
  return current.sorted;
}

export function highestFirst(names: string[]): string[] {
  // The listing is nearly in order already, which reversing keeps and the sort makes use of.
  return names
    .toReversed()
    .filter((name) => TASK_FOLDER.test(name))
    .map((name) => ({ name, id: Number.parseInt(name, 10) }))
    .sort((a, b) => b.id - a.id || (a.name < b.name ? 1 : -1))
    .map(({ name }) => name);
}

/** The names, each between slashes. A saved listing counts only while tasks/ itself is unchanged. */
function listing(root: string): { names: string; sorted?: string[] } {
  const version = versionOf(`${root}/tasks`);
  const known = listings.get(root);
  if (known?.version === version) return known;
  let names = readCache(root, 'folders', `${version}`);
  if (names === undefined) {
    const listed = unlessMissing(() => readdirSync(`${root}/tasks`)) ?? [];
    names = `/${listed.join('/')}/`;
    if (version && listed.length >= WORTH_CACHING) writeCache(root, 'folders', `${version}`, names);
  }
  const current = { version, names };
  listings.set(root, current);
  return current;
}
