import { appendFileSync, rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { hasCode } from '../core/errors.ts';
import { eachChunk } from '../store/stream.ts';
import { git, tryGit } from './git.ts';
import { findNested, type Repository } from './repository.ts';
import { pathText } from './status.ts';

export const Change = z.object({ status: z.string(), path: z.string() });
export type Change = z.output<typeof Change>;

/** A path that differs between two trees. `path` is git's bytes, one to a character. */
export type Difference = Change & { modes: [string, string]; ids: [string, string] };

const LINK_MODE = '160000';
const REMEMBERED = { pairs: 8, paths: 200 };

/** Stored trees never change, and one command often asks about the same two several times. */
let latest: { key: string; found: Difference[] }[] = [];

/** A null end is the empty tree, as in a repository with no commits. */
export function changesBetween(repository: Repository, from: string | null, to: string | null): Change[] {
  if (from === to) return [];
  return differences(repository, from ?? emptyTree(repository), to ?? emptyTree(repository)).map(asChange);
}

function differences(repository: Repository, from: string, to: string): Difference[] {
  const key = `${repository.common_dir} ${from} ${to}`;
  const known = latest.find((other) => other.key === key);
  if (known) return known.found;
  const listing = git(repository, ['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to], {
    encoding: 'latin1',
  });
  const found = [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)\0/g)].map(
    ([, oldMode = '', newMode = '', oldId = '', newId = '', status = '', path = '']): Difference => ({
      status,
      path,
      modes: [oldMode, newMode],
      ids: [oldId, newId],
    }),
  );
  const isFixed = [from, to].every((end) => /^[0-9a-f]{40,}$/.test(end));
  if (isFixed && found.length <= REMEMBERED.paths) latest = [...latest, { key, found }].slice(-REMEMBERED.pairs);
  return found;
}

/** For reports, which must not fail because `git gc` dropped a tree or the repository was removed. */
export function changesIfStored(repository: Repository, from: string, to: string): Change[] {
  return differencesIfStored(repository, from, to).map(asChange);
}

export function differencesIfStored(repository: Repository, from: string, to: string): Difference[] {
  try {
    return from === to ? [] : differences(repository, from, to);
  } catch (error) {
    if (hasCode(error, 'git_failed')) return [];
    throw error;
  }
}

function asChange({ status, path }: Difference): Change {
  return { status, path: pathText(path) };
}

/** A repository inside another, whose link changed. */
export type NestedChange = { path: string; repository: Repository; isNew: boolean; from: string; to: string };

/** Git shows such a change as two ids, and none of the files. Only those that can still be compared are given. */
export function nestedChanges(parent: Repository, from: string, to: string): NestedChange[] {
  const links = differencesIfStored(parent, from, to).filter(({ modes }) => modes[1] === LINK_MODE);
  return links.flatMap(({ path: bytes, modes: [oldMode], ids: [oldId, newId] }) => {
    const path = pathText(bytes);
    const repository = findNested(parent, path);
    if (repository?.nested !== 'inside') return [];
    const isNew = oldMode !== LINK_MODE;
    const change = { path, repository, isNew, from: isNew ? emptyTree(repository) : oldId, to: newId };
    return hasObject(repository, change.from) && hasObject(repository, change.to) ? change : [];
  });
}

/** Git writes the file itself, so a diff of any size costs this process no memory. */
export function writePatch(repository: Repository, from: string, to: string, file: string, prefix = ''): void {
  const settings = ['-c', 'core.bigFileThreshold=8m', '-c', 'core.quotePath=false'];
  const flags = ['-r', '-M', '--patch-with-stat', '--ignore-submodules=none', `--output=${file}`];
  git(repository, [
    ...settings,
    'diff-tree',
    ...flags,
    `--src-prefix=a/${prefix}`,
    `--dst-prefix=b/${prefix}`,
    from,
    to,
  ]);
  for (const inner of nestedChanges(repository, from, to)) {
    const part = `${file}.part`;
    writePatch(inner.repository, inner.from, inner.to, part, `${prefix}${inner.path}/`);
    eachChunk(part, (chunk) => appendFileSync(file, chunk));
    rmSync(part);
  }
}

export function emptyTree(repository: Repository): string {
  return git(repository, ['hash-object', '-t', 'tree', '/dev/null']).trim();
}

/** Undefined if the commit is no longer stored. */
export function storedTreeOf(repository: Repository, commit: string): string | undefined {
  return tryGit(repository, ['rev-parse', '--verify', '--quiet', `${commit}^{tree}`]).stdout.trim() || undefined;
}

export function hasObject(repository: Repository, name: string): boolean {
  return tryGit(repository, ['cat-file', '-e', name]).ok;
}
