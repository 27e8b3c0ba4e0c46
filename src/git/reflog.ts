import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readTail } from '../store/read.ts';
import { tryGit } from './git.ts';
import type { Repository } from './repository.ts';

const MAKES_COMMIT =
  /^\w+ (\w+) [^\t]*\t(commit|cherry-pick|revert|am|rebase.* \((pick|reword|squash|fixup|continue)\))[: ]/;

/** A mark in the checkout's own log of HEAD. What others commit in another worktree is not in that log. */
export function reflogEnd(repository: Repository): number {
  return statSync(reflogPath(repository), { throwIfNoEntry: false })?.size ?? 0;
}

/** The commits made in this checkout since `mark` that HEAD has left behind on some branch or tag. */
export function commitsLeftAside(repository: Repository, mark: number): string[] {
  const grown = reflogEnd(repository) - mark;
  const moves = grown > 0 ? readTail(reflogPath(repository), grown).text.trimEnd().split('\n') : [];
  const made = moves.flatMap((move) => MAKES_COMMIT.exec(move)?.[1] ?? []);
  if (made.length === 0 || made.length === moves.length) return [];
  const { stdout } = tryGit(repository, [
    'rev-list',
    '--ignore-missing',
    '--branches',
    '--tags',
    '--not',
    'HEAD',
    '--',
  ]);
  return made.filter((id) => stdout.includes(id));
}

function reflogPath({ git_dir }: Repository): string {
  return join(git_dir, 'logs/HEAD');
}
