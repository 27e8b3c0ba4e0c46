import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { releaseOrphan } from '../../admission/release.ts';
import { withoutAgentMarkers } from '../../agents/caller.ts';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { requireRepository } from '../../git/repository.ts';
import { adoptOldWork } from '../../runs/inherit/adopt.ts';
import { settle } from '../../runs/launch/settle.ts';
import { stopRun } from '../../runs/launch/stop.ts';
import { blocked } from '../../runs/records/launch.ts';
import { alreadyRunning } from '../../runs/records/runner-file.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { honourReceipt, issueReceipt } from '../../runs/steps/complete.ts';
import { assertIdle } from '../../runs/watch/take.ts';
import { readOldRunner } from '../../task-agent/runner.ts';
import { filled, ref, task } from '../backlog/inputs.ts';
import { type Context, defineOperation } from '../operation.ts';
import { taskAt } from './find.ts';

const reason = described(filled(), 'why; it is recorded');

export const stop = defineOperation({
  input: z.strictObject({ task }),
  output: z.extend(Summary, { stopped_pid: z.nullable(z.number()) }),
  async run(input, context) {
    const task = taskAt(context, input.task);
    const stopped_pid = supervisionOf(task).run?.processes.root.pid ?? readOldRunner(task)?.pid ?? null;
    if (await stopRun(task, context.actor)) return { ...summarise(task), stopped_pid };
    throw new TaskgateError('not_running', `Task ${task.id} is not running. See \`taskgate status ${task.id}\`.`);
  },
});

export const accept = defineOperation({
  input: z.strictObject({ task, reason }),
  output: Summary,
  async run(input, context) {
    assertPerson(context);
    const task = taskAt(context, input.task);
    const { id } = task;
    await adoptOldWork(task);
    const launch = assertIdle(task);
    if (supervisionOf(task).child === 'alive') throw alreadyRunning(task);
    if (!launch)
      throw new TaskgateError(
        'not_launchable',
        `No author has worked on task ${id}. Use \`taskgate set-status ${id} completed\`.`,
      );
    if (launch.ending?.status === 'completed')
      throw new TaskgateError('not_launchable', `Task ${id} has completed already. See \`taskgate verify ${id}\`.`);
    if (task.status === 'cancelled')
      throw new TaskgateError(
        'not_launchable',
        `Task ${id} is cancelled. Reopen it with \`taskgate set-status ${id} planned\`.`,
      );
    const override = { by: context.actor, reason: input.reason };
    if (launch.plan.isolation)
      return (await import('../drain/single.ts')).landOverridden(task, launch, override, context);
    await settle(task, launch, {
      actor: context.actor,
      ending: (owner, look) => honourReceipt(owner, issueReceipt(look(), owner.launch, { override })),
    });
    return summarise(task);
  },
});

export const abandon = defineOperation({
  input: z.strictObject({
    task: optional(ref(), 'a task whose processes are in a PID namespace that no longer exists'),
    repo: optional(filled(4096), 'a repository that is held by a task that no longer exists'),
    reason,
  }),
  output: z.object({ message: z.string() }),
  async run(input, context) {
    assertPerson(context);
    if ((input.task === undefined) === (input.repo === undefined))
      throw new TaskgateError('usage_error', 'Name either a task or --repo.');
    if (input.task === undefined) {
      const repository = requireRepository(resolve(context.cwd, input.repo ?? '.'));
      const { holder } = await releaseOrphan(repository, repository.worktree, input.reason);
      return { message: `Task ${holder.id} no longer holds ${repository.worktree}. Its changes there are unreviewed.` };
    }
    const task = taskAt(context, input.task);
    const { launch, any } = supervisionOf(task);
    if (any === 'alive') throw alreadyRunning(task);
    if (!launch || any === 'dead')
      throw new TaskgateError(
        'not_running',
        `Task ${task.id} has no process out of sight. Use \`taskgate run ${task.id}\`.`,
      );
    const message = `${context.actor} says that its processes are gone (${input.reason}).`;
    await settle(task, launch, {
      actor: context.actor,
      vouched: input.reason,
      ending: () => blocked('interrupted', message),
    });
    return { message: `Task ${task.id} is settled. Continue it with \`taskgate run ${task.id}\`.` };
  },
});

export function assertPerson({ env }: Context): void {
  const unmarked = Object.keys(withoutAgentMarkers(env)).length === Object.keys(env).length;
  if (unmarked && !env.TASKGATE_ROLE) return;
  throw new TaskgateError(
    'person_required',
    'This is for a person to decide, and was typed by an agent. Ask the user to type it in their own terminal.',
  );
}
