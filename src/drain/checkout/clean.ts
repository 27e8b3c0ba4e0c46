import { existsSync } from 'node:fs';
import { TaskgateError } from '../../core/errors.ts';
import { finishCompletion } from '../../runs/launch/settle.ts';
import { readLaunch, readRunnerFile, updateRunnerFile } from '../../runs/records/runner-file.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { takeToSettle } from '../../runs/watch/take.ts';
import { resolveTask } from '../../tasks/resolve.ts';
import { readTask, type Task } from '../../tasks/task.ts';
import { dropBranch, hasCheckout, keepOnBranch, unpinBase } from './branch.ts';
import { type Label, labelledCheckouts, removeCheckout, removeEmptied } from './place.ts';

export type Disposal = { task: Task | undefined; removable: boolean; reason: string };

/** Once a task has landed, nothing of its checkout or its branch is needed. */
export async function tidyLanded(task: Task): Promise<void> {
  const { plan, ending, landing } = readLaunch(task) ?? {};
  if (!plan?.isolation || ending?.status !== 'completed') return;
  dropBranch(plan.isolation.origin, landing);
  unpinBase(task, plan.isolation.origin);
  for (const { worktree } of plan.repositories) await removeCheckout(worktree);
}

/** Finishes for tasks that landed just as their drain was killed. A survey would pass them over, as they are completed. */
export async function tidyAfterCrash(root: string, actor: string): Promise<void> {
  await removeEmptied();
  for (const label of labelledCheckouts().filter((other) => other.root === root)) {
    const task = taskOf(label);
    if (task?.status === 'completed') await tidyLanded(await finishCompletion(task, actor));
  }
}

export function disposalOf(label: Label): Disposal {
  if (!existsSync(label.root))
    return {
      task: undefined,
      removable: false,
      reason: `${label.root} is gone or has moved; remove it by hand once you have looked`,
    };
  const task = taskOf(label);
  const { launch, run, any } = task ? supervisionOf(task) : {};
  const keep = (reason: string): Disposal => ({ task, removable: false, reason });
  if (!task || launch?.plan.repositories[0]?.worktree !== label.worktree)
    return keep('its task no longer uses it; remove it by hand once you have looked');
  if (any !== 'dead') return keep('its task is running');
  if (run || !launch.ending) return keep('its task was interrupted; continue or cancel it first');
  return {
    task,
    removable: true,
    reason: launch.ending.status === 'completed' ? 'its work has landed' : 'its work is kept as a branch',
  };
}

/** Removes the checkout, once any work in it that has not landed is on a branch. */
export async function reclaim(task: Task, actor: string): Promise<void> {
  const { launch, ...fields } = readRunnerFile(task);
  if (!launch?.ending) return;
  if (launch.ending.status === 'completed') return tidyLanded(task);
  // The task is owned meanwhile, so that no drain starts on a checkout that is going.
  const owner = await takeToSettle(task, launch, actor);
  try {
    if (hasCheckout(launch)) await keepOnBranch(owner);
    await owner.amend({ landing: { checked_out: false } });
    for (const { worktree } of launch.plan.repositories) await removeCheckout(worktree);
    if (launch.plan.isolation) unpinBase(task, launch.plan.isolation.origin);
  } finally {
    await updateRunnerFile(task, { ...fields, launch: { ...launch, landing: owner.launch.landing } });
  }
}

function taskOf({ root, folder }: Label): Task | undefined {
  try {
    return readTask(resolveTask({ root }, folder));
  } catch (error) {
    if (error instanceof TaskgateError) return undefined;
    throw error;
  }
}
