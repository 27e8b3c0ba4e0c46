import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { readText, statIfPresent } from '../store/read.ts';

/** Real, absolute paths. Linked worktrees and symlinked paths of one repository share `common_dir`. */
export const Repository = z.object({ worktree: z.string(), git_dir: z.string(), common_dir: z.string() });
export type Repository = z.output<typeof Repository>;
export type Nested = Repository & { nested: 'inside' | 'points_outside' };

/** Reads git's own pointer files: every command needs this answer, and starting git would be a tenth of its time. */
export function findRepository(from: string): Repository | undefined {
  const start = unlessMissing(() => realpathSync.native(from));
  for (const worktree of start ? ancestors(start) : []) {
    const gitDir = gitDirOf(worktree);
    if (!gitDir) continue;
    const common = resolve(gitDir, readText(join(gitDir, 'commondir'))?.trimEnd() ?? '.');
    return { worktree, git_dir: realpathSync.native(gitDir), common_dir: realpathSync.native(common) };
  }
  return undefined;
}

/** A submodule, or another repository that lies at `path` in this one. An author may have made it, settings and all. */
export function findNested(parent: Repository, path: string): Nested | undefined {
  const worktree = join(parent.worktree, path);
  const found = findRepository(worktree);
  if (found?.worktree !== worktree) return undefined;
  const isInside = [parent.worktree, parent.common_dir].some((dir) => isWithin(dir, found.common_dir));
  return { ...found, nested: isInside ? 'inside' : 'points_outside' };
}

export function requireRepository(dir: string): Repository {
  const repository = findRepository(dir);
  if (repository) return repository;
  const problem = existsSync(dir)
    ? 'is not in a git repository. Run `git init` there'
    : 'does not exist. Check the path';
  throw new TaskgateError('repository_not_found', `${dir} ${problem}, or name another with --repo.`);
}

/** The checkout that a linked worktree belongs to; otherwise the worktree itself. */
export function mainCheckout({ worktree, git_dir, common_dir }: Repository): string {
  return git_dir !== common_dir && basename(common_dir) === '.git' ? dirname(common_dir) : worktree;
}

/** A folder and those above it, nearest first. */
export function ancestors(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))];
}

export function isWithin(dir: string, path: string): boolean {
  return path === dir || path.startsWith(join(dir, '/'));
}

function gitDirOf(worktree: string): string | undefined {
  const dotGit = join(worktree, '.git');
  const stats = statIfPresent(dotGit);
  const target = stats?.isFile() ? /^gitdir: (.+)/.exec(readText(dotGit) ?? '')?.[1] : stats && dotGit;
  const gitDir = target && resolve(worktree, target);
  return gitDir && existsSync(join(gitDir, 'HEAD')) ? gitDir : undefined;
}
