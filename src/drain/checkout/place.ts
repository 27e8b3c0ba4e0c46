import { readdirSync, realpathSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { unlessMissing } from '../../core/errors.ts';
import { digest, randomId } from '../../core/ids.ts';
import type { Repository } from '../../git/repository.ts';
import { readJsonIfValid } from '../../store/read.ts';
import { removeTree } from '../../store/remove.ts';
import { makeDirectory, replaceJson } from '../../store/write.ts';
import type { Task } from '../../tasks/task.ts';
import { userStateDir } from '../../workspace/user-state.ts';

const LABEL_FILE = 'taskgate-checkout.json';
const EMPTIED = 'emptied-';

/** Says that Taskgate made this folder, and for which task. Nothing without it is ever removed. */
const Label = z.object({ root: z.string(), folder: z.string(), worktree: z.string() });
export type Label = z.output<typeof Label>;

/** Not in the temporary folder, which systems purge. It is named like the original, since some tools go by that. */
export function checkoutFor(task: Task, origin: Repository): Repository {
  makeDirectory(checkoutsDir());
  const worktree = join(realpathSync.native(checkoutsDir()), keyOf(task), basename(origin.worktree));
  return { worktree, git_dir: join(worktree, '.git'), common_dir: join(worktree, '.git') };
}

/** Whether a checkout that a launch record names is where Taskgate would have made one. */
export function isPrivateCheckout({ worktree, git_dir, common_dir }: Repository): boolean {
  const home = unlessMissing(() => realpathSync.native(checkoutsDir()));
  const hasOwnGit = [git_dir, common_dir].every((dir) => dir === join(worktree, '.git'));
  return worktree === resolve(worktree) && dirname(dirname(worktree)) === home && hasOwnGit;
}

/** Tells a task from those of the same number in other workspaces. */
export function keyOf({ root, id, uid }: Task): string {
  return `${id}-${digest(`${root}\0${uid}`).slice(7, 19)}`;
}

export function labelCheckout({ root, folder }: Task, { worktree }: Repository): void {
  replaceJson(join(dirname(worktree), LABEL_FILE), { root, folder, worktree });
}

export function labelledCheckouts(): Label[] {
  const names = folderNames().filter((name) => !name.startsWith(EMPTIED));
  return names.flatMap((name) => readJsonIfValid(join(checkoutsDir(), name, LABEL_FILE), Label) ?? []);
}

/** The git folder goes first and the label last, so a removal that was cut short is seen as one and can be finished. */
export async function removeCheckout(worktree: string): Promise<void> {
  const home = dirname(worktree);
  if (readJsonIfValid(join(home, LABEL_FILE), Label)?.worktree !== worktree) return;
  for (const path of [join(worktree, '.git/HEAD'), worktree]) await removeFolder(path);
  // Removed where it is, the folder could outlive its label, and nothing would know it for ours.
  unlessMissing(() => renameSync(home, join(dirname(home), EMPTIED + randomId())));
  await removeEmptied();
}

export async function removeEmptied(): Promise<void> {
  for (const name of folderNames()) if (name.startsWith(EMPTIED)) await removeFolder(join(checkoutsDir(), name));
}

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true }).catch(() => removeTree(path));
}

function folderNames(): string[] {
  return unlessMissing(() => readdirSync(checkoutsDir())) ?? [];
}

function checkoutsDir(): string {
  return join(userStateDir(), 'checkouts');
}
