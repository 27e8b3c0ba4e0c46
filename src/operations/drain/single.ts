import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { isCheckoutCurrent, keptTip } from '../../drain/checkout/branch.ts';
import { snapshotAt } from '../../drain/git.ts';
import type { Job } from '../../drain/job.ts';
import { planIsolated } from '../../drain/plan.ts';
import { requireRepository } from '../../git/repository.ts';
import { readRounds } from '../../review/rounds.ts';
import type { Work } from '../../runs/decide/observe.ts';
import { assertCanDetach } from '../../runs/launch/launch.ts';
import { unfinishedLaunch } from '../../runs/launch/plan.ts';
import { chooseRepositories } from '../../runs/launch/repositories.ts';
import { settle } from '../../runs/launch/settle.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { blocked, type Launch } from '../../runs/records/launch.ts';
import { follow } from '../../runs/report/follow.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { assertIdle } from '../../runs/watch/take.ts';
import { readTask, type Task } from '../../tasks/task.ts';
import { filled, task } from '../backlog/inputs.ts';
import { type Context, defineOperation } from '../operation.ts';
import { assertPerson } from '../runs/ending.ts';
import { taskAt } from '../runs/find.ts';
import { briefly, describePlan, type Launched, type LaunchInput } from '../runs/launching.ts';
import { makeJob, requestOf, startDrain } from './job.ts';

export const land = defineOperation({
  input: z.strictObject({ task, detach: optional(z.boolean(), 'return once it is under way') }),
  output: Summary,
  async run(input, context) {
    assertPerson(context);
    const task = taskAt(context, input.task);
    const { landing } = awaitingLanding(task);
    // The person's word is for the work that they could see: what was last reviewed, or with no reviewer, last written.
    const permit = readRounds(task).at(-1)?.subject?.trees[0] ?? landing?.carried?.reviewed_tree ?? lastTree(task);
    return (await runIsolated(task, { follow: !input.detach }, context, permit)) as Summary;
  },
});

export const reject = defineOperation({
  input: z.strictObject({ task, reason: described(filled(10_000), 'what is wrong; the author is told this') }),
  output: Summary,
  async run(input, context) {
    assertPerson(context);
    const task = taskAt(context, input.task);
    const { actor } = context;
    const launch = awaitingLanding(task);
    const reason = `The user looked at the approved work and rejected it: ${input.reason}`;
    await settle(task, launch, {
      actor,
      async ending(owner, look) {
        const tree = presentTree(owner.launch, look);
        await owner.amend({ landing: { objection: { tree, reason, conflicts: [] }, override: undefined } });
        return blocked('rework_required', `${actor} rejected it: ${input.reason}`);
      },
    });
    return summarise(task);
  },
});

/** `accept` for a task in a private checkout. It overrules the gates, and the work must still land. */
export async function landOverridden(
  task: Task,
  launch: Launch,
  override: { by: string; reason: string },
  context: Context,
): Promise<Summary> {
  await settle(task, launch, {
    actor: context.actor,
    async ending(owner, look) {
      const present = presentTree(owner.launch, look);
      const { objection, carried } = launch.landing ?? {};
      const tree = carried?.tree === present ? carried.reviewed_tree : present;
      await owner.amend({
        landing: {
          override: { ...override, tree, green: greenOn(present, task) },
          // Of all objections, only conflict markers still count.
          objection: objection && { ...objection, tree: '' },
        },
      });
      return blocked('awaiting_landing', `${override.by} accepted it (${override.reason}).`);
    },
  });
  return (await runIsolated(readTask(task), { follow: true }, context)) as Summary;
}

/** A drain of one task: the same checkout, the same landing, told as a single run. */
export async function runIsolated(
  task: Task,
  input: LaunchInput,
  context: Context,
  permit?: string,
): Promise<Launched> {
  if (input.foreground)
    throw new TaskgateError(
      'validation_error',
      'A task in a private checkout is always watched from the background. Drop --foreground.',
    );
  if (!input.follow && !input.dry_run) assertCanDetach(context.env);
  assertIdle(task);
  const job = singleJob(task, input, context, permit);
  const plan = planIsolated(task, job);
  context.vet?.(plan);
  // The supervisor plans again, and must not come to a wider mode.
  job.request.sandbox_mode = plan.sandbox_mode;
  job.author = { name: plan.binding.pair.author_runner, rule: plan.runner_resolution };
  if (input.dry_run) return { ...describePlan(plan, task.id), repositories: [job.origin.worktree] };

  const signal = input.follow ? context.signal : undefined;
  const skip = readJournal(task).runs.length;
  const drain = await startDrain(job, context);
  try {
    await drain.underWay;
    if (input.follow) {
      context.report?.({
        kind: 'event',
        text: `Task ${task.id}: ${task.title}\nIn a private checkout, to land on ${job.branch} of ${job.origin.worktree}`,
      });
      await follow(task, { ...briefly(context), skip, ended: drain.ended, signal });
      if (!signal?.aborted) await drain.ended;
    }
  } finally {
    drain.leave();
  }
  return summarise(task);
}

function singleJob(task: Task, input: LaunchInput, context: Context, permit: string | undefined): Job {
  const earlier = unfinishedLaunch(task)?.plan.isolation;
  const named = chooseRepositories(input.repos ?? [], context.cwd, task, undefined);
  if (named.length > 1)
    throw new TaskgateError(
      'validation_error',
      'A private checkout is of one repository. Name just one, or drop --isolate.',
    );
  const origin = named[0] ?? requireRepository(context.cwd);
  const request = requestOf(input, context.cwd);
  // If its branch has been renamed or deleted, the one that is checked out takes its place.
  const branch = earlier && snapshotAt(origin, `refs/heads/${earlier.branch}`) && earlier.branch;
  const command = `taskgate run ${task.id}${earlier ? '' : ' --isolate'}`;
  return makeJob({ root: task.root, origin, branch, command, request, single: { id: task.id, permit } }, context);
}

function awaitingLanding(task: Task): Launch {
  const launch = assertIdle(task);
  if (launch?.plan.isolation && launch.ending?.detail === 'awaiting_landing' && task.status !== 'cancelled')
    return launch;
  throw new TaskgateError(
    'not_launchable',
    `Task ${task.id} is not waiting to land. See \`taskgate status ${task.id}\`.`,
  );
}

/** The work that the task would go on from, which is what a person's word is about. */
function presentTree(launch: Launch, look: () => Work): string {
  if (isCheckoutCurrent(launch)) return look().subject.trees[0] ?? '';
  const { isolation } = launch.plan;
  return ((isolation && keptTip(isolation.origin, launch.landing)) ?? launch.bases[0])?.tree ?? '';
}

/** The checks whose last run on this tree passed. */
function greenOn(tree: string, task: Task): string[] {
  const checked = readJournal(task).runs.filter(({ setup, after }) => !setup && after[0]?.tree === tree);
  const latest = new Map(
    checked.map(({ command, outcome }) => [command, outcome.kind === 'checked' && outcome.passed]),
  );
  return [...latest].flatMap(([command, passed]) => (command && passed ? command : []));
}

function lastTree(task: Task): string | undefined {
  return readJournal(task).runs.at(-1)?.after[0]?.tree;
}
