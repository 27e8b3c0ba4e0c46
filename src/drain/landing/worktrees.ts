import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unlessMissing } from '../../core/errors.ts';
import { tryGit } from '../../git/git.ts';
import { stoppedMidway } from '../../git/midway.ts';
import { findRepository, mainCheckout, type Repository } from '../../git/repository.ts';
import { readText } from '../../store/read.ts';

/** Git's own marks of an operation that has left a branch, and names it. A moved branch would derail it. */
const DETACHED_WORK = {
  'rebase-merge/head-name': 'rebase',
  'rebase-apply/head-name': 'rebase',
  BISECT_START: 'bisect',
};

/** The checkout of the user's that has `branch` out, and the git operation in progress there, if any. */
export function worktreeUsing(
  origin: Repository,
  branch: string,
): { worktree: Repository; busyWith: string | undefined } | undefined {
  for (const worktree of worktreesOf(origin)) {
    const mark = (name: string): string | undefined => readText(join(worktree.git_dir, name))?.trim();
    const away = Object.entries(DETACHED_WORK).find(([name]) => mark(name)?.replace(/^refs\/heads\//, '') === branch);
    if (away) return { worktree, busyWith: away[1] };
    if (currentBranch(worktree) === branch) return { worktree, busyWith: stoppedMidway(worktree) };
  }
  return undefined;
}

export function currentBranch(repository: Repository): string | undefined {
  return /^refs\/heads\/(.+)/.exec(tryGit(repository, ['symbolic-ref', '-q', 'HEAD']).stdout)?.[1];
}

function worktreesOf(origin: Repository): Repository[] {
  const admin = join(origin.common_dir, 'worktrees');
  const linked = (unlessMissing(() => readdirSync(admin)) ?? []).map((name) =>
    dirname(resolve(admin, name, readText(join(admin, name, 'gitdir'))?.trim() ?? '.')),
  );
  return [...new Set([origin.worktree, mainCheckout(origin), ...linked])].flatMap((path) => {
    const found = findRepository(path);
    return found?.worktree === path && found.common_dir === origin.common_dir ? found : [];
  });
}
