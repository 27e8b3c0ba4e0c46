import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git, tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Task } from '../../tasks/task.ts';
import { gitAside } from '../git.ts';
import { labelCheckout, removeCheckout } from './place.ts';
import { syncSubmodules } from './submodules.ts';

/** What decides who a commit is by, and how files are stored and merged. Nothing here names a hook or a remote. */
const INHERITED =
  '^(user\\.(name|email)|core\\.(autocrlf|eol|symlinks|excludesfile|attributesfile)|(filter|merge)\\..+\\..+)$';
const INHERITED_FILES = ['info/exclude', 'info/attributes'];

/** A separate repository at `commit` that borrows the original's objects, and cannot push to it. */
export async function createCheckout(
  task: Task,
  checkout: Repository,
  origin: Repository,
  branch: string,
  commit: string,
): Promise<void> {
  await removeCheckout(checkout.worktree);
  labelCheckout(task, checkout);
  const settings = [
    ...inheritedSettings(origin),
    'remote.origin.pushurl=taskgate-lands-this-work',
    'gc.auto=0',
    'maintenance.auto=false',
  ];
  const flags = [
    '-q',
    '--shared',
    '--no-checkout',
    '--template=',
    '--single-branch',
    '--origin=origin',
    `--branch=${branch}`,
  ];
  const config = settings.map((setting) => `--config=${setting}`);
  await gitAside(dirname(checkout.worktree), [
    'clone',
    ...flags,
    ...config,
    '--',
    origin.common_dir,
    checkout.worktree,
  ]);

  // Cloning a shallow repository copies its objects instead, and the checkout must still see what lands later.
  writeFileSync(join(checkout.git_dir, 'objects/info/alternates'), `${join(origin.common_dir, 'objects')}\n`);
  mkdirSync(join(checkout.git_dir, 'info'), { recursive: true });
  for (const name of INHERITED_FILES.filter((file) => existsSync(join(origin.common_dir, file)))) {
    copyFileSync(join(origin.common_dir, name), join(checkout.git_dir, name));
  }
  if (existsSync(join(origin.common_dir, 'lfs')))
    git(checkout, ['config', 'lfs.storage', join(origin.common_dir, 'lfs')]);
  await moveCheckout(checkout, origin, commit);
}

/** Discards whatever the checkout's tracked files hold. The caller has saved that, or never wanted it. */
export async function moveCheckout(checkout: Repository, origin: Repository, commit: string): Promise<void> {
  await gitAside(checkout, ['reset', '-q', '--hard', '--no-recurse-submodules', commit]);
  await syncSubmodules(checkout, origin);
}

function inheritedSettings(origin: Repository): string[] {
  const entries = tryGit(origin, ['config', '-z', '--get-regexp', INHERITED]).stdout.split('\0').filter(Boolean);
  return entries.map((entry) => entry.replace('\n', '='));
}
