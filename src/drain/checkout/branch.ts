import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { commitTree } from '../../git/content-tree.ts';
import { git, tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import type { Landing } from '../../runs/records/isolation.ts';
import type { Launch } from '../../runs/records/launch.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { slugify } from '../../tasks/create.ts';
import type { Task } from '../../tasks/task.ts';
import { measure } from '../../workspace/measure.ts';
import { copyCommit, makeCommit, snapshotAt } from '../git.ts';
import { worktreeUsing } from '../landing/worktrees.ts';
import { placesOf } from '../places.ts';
import { keyOf, labelledCheckouts } from './place.ts';

/**
 * Saves the checkout's files as one commit on the task's own branch in the original repository. If a person has
 * committed to that branch or has it checked out, it stays as it is and the work goes on a new one.
 */
export async function keepOnBranch(owner: Owner): Promise<void> {
  const { task, launch } = owner;
  const { checkout, origin, base } = placesOf(launch);
  const { included = [], kept } = launch.landing ?? {};
  let { tree } = measure(task.root, checkout, { keep: true });
  if (included.length > 0) tree = commitTree(checkout, tree, (path) => included.includes(path));
  const tip = keptTip(origin, launch.landing);
  const lastSaved = tip && (kept?.tips.includes(tip.head) ? tip : snapshotAt(origin, kept?.tips.at(-1) ?? tip.head));
  if (tree === (lastSaved ?? base).tree) return;

  const own = ownBranch(origin, launch.landing);
  const branch = own?.branch ?? freeName(task, origin);
  const message = `${task.title}\n\nNot landed, and perhaps not reviewed.\n\nTaskgate-Unlanded: ${task.id}\n`;
  const commit = makeCommit(checkout, { tree, parent: base.head, message });
  await copyCommit(checkout, origin, commit);
  // Both are recorded first, so that whichever a crash leaves there is known as ours.
  await owner.amend({ landing: { kept: { branch, tips: [...(own ? [own.head] : []), commit] } } });
  git(origin, ['update-ref', '-m', 'taskgate: keep unlanded work', `refs/heads/${branch}`, commit, own?.head ?? '']);
}

export function dropBranch(origin: Repository, landing: Landing | undefined): void {
  const own = ownBranch(origin, landing);
  if (own) tryGit(origin, ['update-ref', '-d', `refs/heads/${own.branch}`, own.head]);
}

export function keptTip(origin: Repository, { kept }: Landing = {}): (Snapshot & { head: string }) | undefined {
  return kept && snapshotAt(origin, `refs/heads/${kept.branch}`);
}

/** False if the checkout is gone, or a person has committed to the task's branch since. The work then stands there. */
export function isCheckoutCurrent(launch: Launch): boolean {
  const { plan, landing } = launch;
  if (!plan.isolation || !landing || !hasCheckout(launch)) return false;
  const tip = keptTip(plan.isolation.origin, landing);
  return !tip || !!landing.kept?.tips.includes(tip.head);
}

export function hasCheckout({ landing, plan }: Launch): boolean {
  return !!landing?.checked_out && plan.repositories.some(({ git_dir }) => existsSync(join(git_dir, 'HEAD')));
}

/** The checkout borrows the base's objects, so `git gc` in the original must keep them even if its branch is rewritten. */
export function pinBase(task: Task, origin: Repository, commit: string): void {
  git(origin, ['update-ref', `refs/taskgate/base/${keyOf(task)}`, commit]);
}

/** Also the pin from before its workspace was moved, when the task had another key. */
export function unpinBase(task: Task, origin: Repository): void {
  const moved = labelledCheckouts().filter(({ root, folder }) => folder === task.folder && !existsSync(root));
  for (const key of [keyOf(task), ...moved.map(({ worktree }) => basename(dirname(worktree)))])
    tryGit(origin, ['update-ref', '-d', `refs/taskgate/base/${key}`]);
}

/** The task's branch, if it holds only what Taskgate wrote and nobody has it checked out. */
function ownBranch(origin: Repository, { kept }: Landing = {}): { branch: string; head: string } | undefined {
  const tip = keptTip(origin, { kept });
  const isOwn = tip && kept?.tips.includes(tip.head) && !kept.theirs && !worktreeUsing(origin, kept.branch);
  return kept && isOwn ? { branch: kept.branch, head: tip.head } : undefined;
}

function freeName(task: Task, origin: Repository): string {
  const isTaken = (name: string): boolean => !!snapshotAt(origin, `refs/heads/${name}`);
  // Git cannot have both a branch and a folder of branches by one name.
  const first = `taskgate${isTaken('taskgate') ? '-' : '/'}${slugify(task.folder)}`;
  let name = first;
  for (let count = 2; isTaken(name); count++) name = `${first}-${count}`;
  return name;
}
