import { refusal } from '../../admission/blockers.ts';
import { claimRepositories } from '../../admission/claim.ts';
import { resumedTrail } from '../../admission/left-behind.ts';
import { park } from '../../admission/release.ts';
import type { Trail } from '../../admission/spans.ts';
import { readReceipts } from '../../completion/receipt.ts';
import { digest, randomId } from '../../core/ids.ts';
import { timestamp } from '../../core/time.ts';
import type { Repository } from '../../git/repository.ts';
import { type Snapshot, snapshotOfCommit } from '../../git/snapshot.ts';
import { identify } from '../../process/identity.ts';
import { isStranger, strangerError } from '../../process/stranger.ts';
import { treeLiveness } from '../../process/tree.ts';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import { ignoreOwnFiles } from '../../workspace/ignore.ts';
import { measure, ownFilesIn } from '../../workspace/measure.ts';
import { adoptOldWork } from '../inherit/adopt.ts';
import { inheritedBlockers } from '../inherit/blockers.ts';
import { fieldsForScripts } from '../inherit/fields.ts';
import { assertNoOldRun } from '../inherit/processes.ts';
import { type Boundary, ifUnfinished, type Launch, type Plan, workflowOf, writes } from '../records/launch.ts';
import { alreadyRunning, outOfSight, readLaunch, replaceLaunch, watcherLiveness } from '../records/runner-file.ts';
import { unfinishedRun } from './adopt.ts';
import { Owner } from './owner.ts';

export const FOREGROUND: Boundary = { mode: 'foreground_process', durability: 'caller_owned', shared: true };

/**
 * Makes this process the task's owner: first of its repositories, then of its run. A refusal leaves the task
 * untouched. `reattaching` goes on with the last launch's attempt, where any other command begins a new one.
 * `claiming` gives an outside author a new baseline.
 */
export async function takeTask(
  task: Task,
  plan: Plan,
  boundary: Boundary,
  { reattaching = false, claiming = false } = {},
): Promise<Owner> {
  await adoptOldWork(task);
  const previous = assertIdle(task);
  const last = ifUnfinished(previous);
  const watcher = identify(process.pid);
  ignoreOwnFiles(task);
  const bases = await takeRepositories(task, plan, last, claiming);
  const launch: Launch = {
    ...{ id: randomId(), watcher, boundary, plan, bases },
    landing: plan.isolation && last?.landing,
    attempt: reattaching && last ? last.attempt : randomId(),
    allowance: last && last.ending?.detail !== 'budget_spent' ? last.allowance : randomId(),
    after_receipt: last ? last.after_receipt : (readReceipts(task).at(-1)?.receipt_id ?? null),
  };
  try {
    await own(task, previous, launch);
  } catch (error) {
    for (const repository of plan.repositories) await park(repository, task);
    throw error;
  }
  return new Owner(task, launch);
}

/** Becomes the owner only to settle the last launch's records. It needs no repository, so nothing can refuse it that. */
export async function takeToSettle(task: Task, previous: Launch, actor: string): Promise<Owner> {
  const { ending, ...rest } = previous;
  const launch = {
    ...rest,
    id: randomId(),
    watcher: identify(process.pid),
    boundary: FOREGROUND,
    plan: { ...rest.plan, actor },
  };
  await own(task, previous, launch);
  return new Owner(task, launch);
}

/** Gives the last launch, once its watcher is proven gone. Its run may still be alive, to be adopted. */
export function assertIdle(task: TaskLocation): Launch | undefined {
  const launch = readLaunch(task);
  if (!launch) assertNoOldRun(task);
  const watcher = watcherLiveness(launch);
  if (watcher === 'alive') throw alreadyRunning(task);
  const run = unfinishedRun(task);
  if (watcher === 'unknown' || (run && treeLiveness(run.processes) === 'unknown')) throw outOfSight(task);
  if (run && isStranger(run.processes.root, task.dir)) throw strangerError(run.processes.root, task.dir);
  return launch;
}

async function takeRepositories(
  task: Task,
  plan: Plan,
  last: Launch | undefined,
  claiming: boolean,
): Promise<Snapshot[]> {
  const { repositories, outside_author } = plan;
  // What could not be adopted is in no ledger of ours, so no claim would meet it.
  const written = plan.isolation ? [plan.isolation.origin] : writes(plan) ? repositories : [];
  const inherited = written.flatMap((repository) => inheritedBlockers(task, repository));
  if (inherited.length > 0) throw refusal(inherited);
  // The checkout is made, and its base recorded, once the task is owned.
  if (plan.isolation) return last?.plan.isolation ? last.bases : [];
  if (!writes(plan)) return repositories.map((repository) => measure(task.root, repository, { keep: true }));
  const earlierWork = (repository: Repository, now: Snapshot): Trail | undefined => {
    if (outside_author?.base)
      return { base: snapshotOfCommit(repository, outside_author.base, ownFilesIn(task.root, repository)), last: now };
    const launchBase = last?.bases[repositories.indexOf(repository)];
    // An outside author may have written on after their claim lapsed, and no ledger has seen that.
    const isUnrecorded = !claiming && !!outside_author && !!last?.plan.outside_author;
    return last && resumedTrail(task, repository, now, launchBase, isUnrecorded);
  };
  const adopting = unfinishedRun(task)?.run_id;
  const claim = { task, claimant: identify(process.pid), adopting, earlierWork, leased: !!outside_author };
  return (await claimRepositories(repositories, claim)).map(({ base }) => base);
}

function own(task: Task, previous: Launch | undefined, launch: Launch): Promise<void> {
  const { plan, watcher } = launch;
  const { author_runner, reviewer_runner } = plan.binding.pair;
  return replaceLaunch(task, previous, {
    runner: plan.goal === 'review' ? reviewer_runner : author_runner,
    runner_resolution: plan.runner_resolution,
    workflow: workflowOf(plan),
    ...fieldsForScripts(plan),
    task_dir: task.dir,
    started_at: timestamp(),
    sandbox_mode: plan.sandbox_mode,
    supervision_boundary: launch.boundary,
    watcher_pid: watcher.pid,
    watcher_process_identity: digest(watcher.start).replace('sha256:', ''),
    pid_namespace: watcher.pid_namespace,
    ...{ finished_at: undefined, exit_code: undefined, outcome: undefined },
    launch,
  });
}
