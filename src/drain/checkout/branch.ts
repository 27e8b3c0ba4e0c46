import { commitTree } from '../../git/content-tree.ts';
import { git, tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Landing } from '../../runs/records/isolation.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { slugify } from '../../tasks/create.ts';
import type { Task } from '../../tasks/task.ts';
import { measure } from '../../workspace/measure.ts';
import { copyCommit, makeCommit, snapshotAt } from '../git.ts';
import { worktreeUsing } from '../landing/worktrees.ts';
import { placesOf } from '../places.ts';
import { keyOf } from './place.ts';

/**
 * Saves the checkout's files as one commit on the task's own branch in the original repository. False if that branch
 * is a person's to move now: they have committed to it, or have it checked out.
 */
export async function keepOnBranch(owner: Owner): Promise<boolean> {
  const { task, launch } = owner;
  const { checkout, origin, base } = placesOf(launch);
  const { included = [], kept } = launch.landing ?? {};
  let { tree } = measure(task.root, checkout, { keep: true });
  if (included.length > 0) tree = commitTree(checkout, tree, (path) => included.includes(path));
  const branch = kept?.branch ?? freeName(task, origin);
  const tip = snapshotAt(origin, `refs/heads/${branch}`);
  if (tree === (tip ?? base).tree) return true;
  if ((tip && !kept?.tips.includes(tip.head)) || worktreeUsing(origin, branch)) return false;

  const message = `${task.title}\n\nNot landed, and perhaps not reviewed.\n\nTaskgate-Unlanded: ${task.id}\n`;
  const commit = makeCommit(checkout, { tree, parent: base.head, message });
  await copyCommit(checkout, origin, commit);
  // Both are recorded first, so that whichever a crash leaves there is known as ours.
  await owner.amend({ landing: { kept: { branch, tips: [...(tip ? [tip.head] : []), commit] } } });
  git(origin, ['update-ref', '-m', 'taskgate: keep unlanded work', `refs/heads/${branch}`, commit, tip?.head ?? '']);
  return true;
}

/** Only a branch that is still exactly as Taskgate last knew it. */
export function dropBranch(origin: Repository, { kept }: Landing = {}): void {
  const tip = kept && snapshotAt(origin, `refs/heads/${kept.branch}`);
  if (tip && kept.tips.includes(tip.head) && !worktreeUsing(origin, kept.branch)) {
    tryGit(origin, ['update-ref', '-d', `refs/heads/${kept.branch}`, tip.head]);
  }
}

/** The checkout borrows the base's objects, so `git gc` in the original must keep them even if its branch is rewritten. */
export function pinBase(task: Task, origin: Repository, commit: string): void {
  git(origin, ['update-ref', `refs/taskgate/base/${keyOf(task)}`, commit]);
}

export function unpinBase(task: Task, origin: Repository): void {
  tryGit(origin, ['update-ref', '-d', `refs/taskgate/base/${keyOf(task)}`]);
}

function freeName(task: Task, origin: Repository): string {
  const name = `taskgate/${slugify(task.folder)}`;
  return snapshotAt(origin, `refs/heads/${name}`) ? `${name}-${keyOf(task).slice(-6)}` : name;
}
