import { appendFileSync, rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { hasCode } from '../core/errors.ts';
import { eachChunk } from '../store/stream.ts';
import { git, tryGit } from './git.ts';
import { findNested, type Repository } from './repository.ts';

export const Change = z.object({ status: z.string(), path: z.string() });
export type Change = z.output<typeof Change>;

/** A null end is the empty tree, as in a repository with no commits. */
export function changesBetween(repository: Repository, from: string | null, to: string | null): Change[] {
  if (from === to) return [];
  const ends = [from, to].map((end) => end ?? emptyTree(repository));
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

/** A repository inside another, whose link changed. */
export type NestedChange = { path: string; repository: Repository; isNew: boolean; from: string; to: string };

/** Git shows such a change as two ids, and none of the files. Only those that can still be compared are given. */
export function nestedChanges(parent: Repository, from: string, to: string): NestedChange[] {
  const { stdout } = tryGit(parent, ['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to]);
  const links = [...stdout.matchAll(/:(\d+) 160000 (\w+) (\w+) \w\0([^\0]+)\0/g)];
  return links.flatMap(([, oldMode, oldId = '', newId = '', path = '']) => {
    const repository = findNested(parent, path);
    if (repository?.nested !== 'inside') return [];
    const isNew = oldMode !== '160000';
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

export function hasObject(repository: Repository, name: string): boolean {
  return tryGit(repository, ['cat-file', '-e', name]).ok;
}
