import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { afterCompletion } from '../../tasks/completed.ts';
import { isOpen, plainWord, STATUSES, type Status, spelling } from '../../tasks/fields.ts';
import { usesDelivery } from '../../tasks/projects.ts';
import { nextStages, STAGE_STATUS, stageOf } from '../../tasks/stages.ts';
import { readTaskFile, type Task } from '../../tasks/task.ts';
import type { TaskChange } from '../../tasks/update.ts';
import { type Context, defineOperation } from '../operation.ts';
import { assertRevision, changedMeanwhile, changeTask, type Request, taskToChange } from './change.ts';
import { afterStatusChange, assertMayComplete } from './engine.ts';
import { actorName, filled, line, oneOf, revision, task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';

const reason = optional(line(), 'why, as when blocking; kept as the detail');
const guards = {
  from_state: optional(filled(), 'refuse unless this is the status or stage now'),
  revision,
  as: actorName,
};
const explained = { reason, resolution: optional(line(), 'what unblocked it; kept in the history'), ...guards };

type StatusRequest = Request &
  z.output<z.ZodMiniObject<typeof explained>> & { task: string | number; detail?: string | undefined };

export const setStatus = defineOperation({
  input: z.strictObject({
    task,
    status: oneOf(STATUSES),
    detail: optional(line(), 'shown beside the status'),
    ...explained,
  }),
  output: Changed,
  run: (input, context) => changeStatus(input, context, () => ({ status: input.status })),
});

export const transition = defineOperation({
  input: z.strictObject({
    task,
    to_state: described(filled(), 'a status, or a stage in a delivery project'),
    ...explained,
  }),
  output: Changed,
  run: (input, context) => changeStatus(input, context, (task) => step(task, input.to_state)),
});

export const invalidate = defineOperation({
  input: z.strictObject({ task, reason, ...guards }),
  output: Changed,
  run: (input, context) => changeStatus(input, context, (task) => step(task, 'invalid')),
});

function step(task: Task, wanted: string): TaskChange & { status: Status } {
  const stage = plainWord(wanted);
  if (stage === 'invalid') {
    if (stageOf(task) !== 'invalid') return { status: 'cancelled', stage };
    throw new TaskgateError(
      'already_invalid',
      `Task ${task.id} is already invalid. \`taskgate set-status ${task.id} planned\` restores it.`,
    );
  }
  if (!usesDelivery(task.root, task.projects)) {
    const status = STATUSES.find((status) => status === spelling(wanted));
    if (status) return { status };
    throw new TaskgateError(
      'validation_error',
      `Task ${task.id} is in no delivery project, so its states are ${STATUSES.join(', ')} and invalid.`,
    );
  }
  const allowed = nextStages(task);
  if (allowed.includes(stage))
    return { status: STAGE_STATUS[stage] as Status, stage: stage === 'blocked' ? (stageOf(task) ?? 'new') : stage };
  const advice =
    allowed.length > 0
      ? `It can go to ${allowed.join(', ')}`
      : `Reopen it with \`taskgate set-status ${task.id} planned\``;
  throw new TaskgateError(
    'invalid_transition',
    `Task ${task.id} cannot go from ${stageOf(task) ?? task.status} to ${wanted}. ${advice}.`,
    { allowed },
  );
}

/** Every way of changing a status comes through here, so that none of them passes by the gates. */
async function changeStatus(
  request: StatusRequest,
  context: Context,
  decide: (task: Task) => TaskChange & { status: Status },
): Promise<Changed> {
  const location = taskToChange(context, request.task);
  const decideFrom = (task: Task): TaskChange & { status: Status } => {
    assertState(task, request.from_state);
    return { ...decide(task), status_detail: request.detail || request.reason || null };
  };
  const before = readTaskFile(location);
  assertRevision(before, request.revision);
  const { status } = decideFrom(before.task);
  const gates = ({ body, checks, repos, dir }: Task): string =>
    JSON.stringify([body, checks, repos, existsSync(`${dir}/.runner`)]);
  const passed = gates(before.task);
  if (status === 'completed') await assertMayComplete(before.task);

  const change = (task: Task): TaskChange => {
    if (status === 'completed' && gates(task) !== passed)
      throw changedMeanwhile(task, 'changed while its gates were checked');
    return decideFrom(task);
  };
  const file = await changeTask(location, request, context, change, {
    reason: request.resolution || request.reason || undefined,
  });
  if (!isOpen(status)) {
    await afterStatusChange(file.task, context);
    // A cancelled child, too, may have been the last that its parent waited for.
    if (file.task.parent !== null) await afterCompletion(location, request.as ?? context.actor);
  }
  return presentFile(file);
}

function assertState(task: Task, expected: string | undefined): void {
  if (expected === undefined || spelling(expected) === task.status || plainWord(expected) === stageOf(task)) return;
  throw changedMeanwhile(task, `is ${stageOf(task) ?? task.status}, not ${expected}`);
}
