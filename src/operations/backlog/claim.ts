import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { liveClaim } from '../../tasks/claims.ts';
import { unmetBlockers } from '../../tasks/graph.ts';
import { describeBlockers, isUntaken, lookupOnDisk, readyRows } from '../../tasks/ready.ts';
import { allRows } from '../../tasks/rows.ts';
import { isSpecified, stageOf } from '../../tasks/stages.ts';
import { locate, readTask, readTaskFile, type Task, type TaskFile, type TaskLocation } from '../../tasks/task.ts';
import type { TaskChange } from '../../tasks/update.ts';
import { type Context, defineOperation } from '../operation.ts';
import { changeTask, taskToChange } from './change.ts';
import { type Claimant, holdRepositories, liveRun } from './engine.ts';
import { type Filters, matcher, scopeFilters } from './filters.ts';
import { actorName, filled, ref, task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';
import { backlogOf } from './scope.ts';

export const claim = defineOperation({
  input: z.strictObject({
    task: optional(ref(), 'default: the next ready task'),
    as: described(filled(200), 'who takes it; claiming again under this name renews the lease'),
    repos: optional(z.array(filled(4096)).check(z.maxLength(50)), 'also hold this repository, for work to `submit`'),
    family: optional(filled(200), 'who writes there, such as Claude, Codex or human (default: the calling agent)'),
    ...scopeFilters,
  }),
  output: Changed,
  async run({ task, as, repos = [], family, ...filters }, context) {
    if (family && repos.length === 0) throw new TaskgateError('usage_error', '--family needs --repo. Add it.');
    const claimant = { as, repos, family };
    return presentFile(
      await (task === undefined
        ? claimNext(claimant, filters, context)
        : claimTask(taskToChange(context, task), claimant, context)),
    );
  },
});

export const release = defineOperation({
  input: z.strictObject({ task, as: actorName }),
  output: Changed,
  async run(input, context) {
    const location = taskToChange(context, input.task);
    await assertNotRunning(location);
    const giveUp = (task: Task): TaskChange | undefined => {
      if (input.as !== undefined && input.as !== task.claimed_by) assertUnclaimed(task);
      if (!task.claimed_by) return undefined;
      return { claimed_by: null, ...(task.status === 'in_progress' && { status: 'planned' }) };
    };
    return presentFile(await changeTask(location, input, context, giveUp, { kind: 'release' }));
  },
});

async function claimTask(
  location: TaskLocation,
  claimant: Claimant,
  context: Context,
  onlyIfUntaken = false,
): Promise<TaskFile> {
  const { as } = claimant;
  await assertNotRunning(location);
  const take = (task: Task): TaskChange => {
    if (task.claimed_by === as && !onlyIfUntaken && liveClaim(task, as)) return {};
    assertUnclaimed(task);
    assertStartable(task, onlyIfUntaken);
    return { claimed_by: as, status: 'in_progress' };
  };
  // Most losers find out here, without disturbing the winner's write.
  const before = readTask(location);
  const isRenewal = !take(before).claimed_by;
  const file = await changeTask(location, { as }, context, take, { kind: 'claim', via: context.actor });
  if (claimant.repos.length === 0) return file;
  try {
    await holdRepositories(file.task, claimant, context);
  } catch (error) {
    const undo = (task: Task): TaskChange | undefined =>
      task.claimed_by === as ? { claimed_by: null, status: before.status } : undefined;
    if (!isRenewal) await changeTask(location, { as }, context, undo, { kind: 'release' });
    throw error;
  }
  return readTaskFile(location);
}

async function claimNext(claimant: Claimant, filters: Filters, context: Context): Promise<TaskFile> {
  const { root } = backlogOf(context);
  for (const { slug } of readyRows(root, allRows({ root })).filter(matcher(filters, root, context.cwd))) {
    try {
      return await claimTask(locate(root, slug), claimant, context, true);
    } catch (error) {
      if (!(error instanceof TaskgateError && ['already_claimed', 'not_ready'].includes(error.code))) throw error;
    }
  }
  throw new TaskgateError('nothing_ready', 'No task is ready. `taskgate graph` shows what the open ones wait on.');
}

function assertUnclaimed(task: Task): void {
  const claim = liveClaim(task, task.claimed_by);
  if (!claim) return;
  const message = `Task ${task.id} is claimed by ${claim.by} until ${claim.expires_at}. Take another, or free it with \`taskgate release ${task.id}\`.`;
  throw new TaskgateError('already_claimed', message, { claimed_by: claim.by, claim_expires_at: claim.expires_at });
}

function assertStartable(task: Task, onlyIfUntaken: boolean): void {
  const { id, status, root, folder } = task;
  const startable = onlyIfUntaken
    ? isUntaken(root, { ...task, slug: folder })
    : status === 'planned' || status === 'in_progress';
  if (!startable)
    throw new TaskgateError(
      'not_ready',
      `Task ${id} is ${status}. Reopen it with \`taskgate set-status ${id} planned\`.`,
    );
  if (!isSpecified(task))
    throw new TaskgateError(
      'not_ready',
      `Task ${id} is at ${stageOf(task)}. Move it to ready_for_build with \`taskgate transition\`.`,
    );
  const blockers = unmetBlockers(task, lookupOnDisk(root));
  if (blockers.length > 0)
    throw new TaskgateError('not_ready', `${describeBlockers(id, blockers)} See \`taskgate ready\` for other work.`);
}

async function assertNotRunning(location: TaskLocation): Promise<void> {
  if (!(await liveRun(location))) return;
  throw new TaskgateError(
    'already_claimed',
    `Task ${location.id} has a live run. End it with \`taskgate stop ${location.id}\`.`,
  );
}
