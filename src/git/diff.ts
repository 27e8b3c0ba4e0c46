import * as z from 'zod/mini';
import { hasCode } from '../core/errors.ts';
import { git, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

export const Change = z.object({ status: z.string(), path: z.string() });
export type Change = z.output<typeof Change>;

/** A null end is the empty tree, as in a repository with no commits. */
export function changesBetween(repository: Repository, from: string | null, to: string | null): Change[] {
  if (from === to) return [];
  const ends = [from, to].map((end) => end ?? git(repository, ['hash-object', '-t', 'tree', '/dev/null']).trim());
  const listing = git(repository, ['diff-tree', '-r', '-z', '--name-status', '--ignore-submodules=none', ...ends]);
  return [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status = '', path = '']) => ({ status, path }));
}

/** For reports, which must not fail because `git gc` dropped a tree or the repository was removed. */
export function changesIfStored(repository: Repository, from: string, to: string): Change[] {
  try {
    return changesBetween(repository, from, to);
  } catch (error) {
    if (hasCode(error, 'git_failed')) return [];
    throw error;
  }
}

/** Git writes the file itself, so a diff of any size costs this process no memory. */
export function writePatch(repository: Repository, from: string, to: string, file: string): void {
  const flags = ['-r', '-M', '--patch-with-stat', '--ignore-submodules=none', `--output=${file}`];
  git(repository, ['-c', 'core.bigFileThreshold=8m', '-c', 'core.quotePath=false', 'diff-tree', ...flags, from, to]);
}

export function hasObject(repository: Repository, name: string): boolean {
  return tryGit(repository, ['cat-file', '-e', name]).ok;
}
