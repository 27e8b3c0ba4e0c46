import { forgetProcesses } from '../../admission/release.ts';
import { readTask, type Task } from '../../tasks/task.ts';
import { observe, type Work } from '../decide/observe.ts';
import { readHistory } from '../records/history.ts';
import type { Ending, Launch } from '../records/launch.ts';
import { readLaunch, watcherLiveness } from '../records/runner-file.ts';
import { honourReceipt } from '../steps/complete.ts';
import { finalise } from '../steps/finalise.ts';
import { adoptRun, unfinishedRun } from '../watch/adopt.ts';
import { endingWith } from '../watch/drive.ts';
import type { Owner } from '../watch/owner.ts';
import { takeToSettle } from '../watch/take.ts';
import { remainingRepositories, repositoriesOf } from './repositories.ts';

export type Settlement = {
  actor: string;
  /** A person's reason for holding that the processes which cannot be seen from here are gone. */
  vouched?: string;
  /** It completes nothing, so it can do without a repository that is gone. */
  givingUp?: boolean;
  ending(owner: Owner, look: () => Work): Ending | Promise<Ending>;
};

/** With no watcher alive: stops and finalises any run that was left, then ends the launch. It starts nothing. */
export async function settle(
  task: Task,
  previous: Launch,
  { actor, vouched, givingUp, ending }: Settlement,
): Promise<void> {
  const places = givingUp ? remainingRepositories(task, previous) : repositoriesOf(task, previous);
  const repositories = places.flatMap((found) => found ?? []);
  const bases = previous.bases.filter((_, index) => places[index] || previous.plan.isolation);
  const owner = await takeToSettle(task, { ...previous, bases, plan: { ...previous.plan, repositories } }, actor);
  owner.vouched = vouched !== undefined;
  owner.stop();
  await endingWith(owner, async () => {
    if (vouched !== undefined) for (const repository of repositories) await forgetProcesses(repository, task, vouched);
    const adopted = adoptRun(task);
    if (adopted) await finalise(owner, adopted);
    const { receipt } = readHistory(task, owner.launch);
    if (receipt) return honourReceipt(owner, receipt);
    return ending(owner, () => observe(readTask(task), owner.launch, { repositories, keep: true }));
  });
}

/** A watcher that died after writing the receipt had completed the task. This does what it had left to do. */
export async function finishCompletion(task: Task, actor: string): Promise<Task> {
  const launch = readLaunch(task);
  if (!launch || launch.ending?.status === 'completed' || watcherLiveness(launch) !== 'dead') return task;
  const { receipt } = readHistory(task, launch);
  // With a run unfinished, a receipt can only be that run's forgery.
  if (!receipt || unfinishedRun(task)) return task;
  await settle(task, launch, { actor, ending: (owner) => honourReceipt(owner, receipt) });
  return readTask(task);
}
