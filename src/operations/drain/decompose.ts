import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import { decompose as split } from '../../drain/decompose.ts';
import { planLaunch, unfinishedLaunch } from '../../runs/launch/plan.ts';
import { assertRunnable } from '../../runs/launch/preflight.ts';
import { FOREGROUND, takeTask } from '../../runs/watch/take.ts';
import { isOpen } from '../../tasks/fields.ts';
import { allRows } from '../../tasks/rows.ts';
import { criteriaOf } from '../../tasks/sections.ts';
import { filled, task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';
import { where } from '../runs/inputs.ts';

export const decompose = defineOperation({
  input: z.strictObject({
    task,
    ...where,
    runner: optional(filled(200), 'the planning agent (default: the author)'),
    model: optional(filled(200), "the planner's model"),
  }),
  output: z.object({
    parent: z.number(),
    tasks: z.array(
      z.object({ id: z.number(), title: z.string(), blocked_by: z.array(z.number()), criteria: z.array(z.string()) }),
    ),
  }),
  async run({ task: ref, ...request }, context) {
    const task = taskAt(context, ref);
    const { root, id } = task;
    const refuse = (why: string): TaskgateError =>
      new TaskgateError('not_launchable', `Task ${id} ${why}. Add a new task for what is left to plan.`);
    if (!isOpen(task.status)) throw refuse(`is ${task.status}`);
    if (unfinishedLaunch(task)) throw refuse('has been started');
    if (allRows({ root }).some(({ parent, status }) => parent === id && status !== 'cancelled'))
      throw refuse('has subtasks already');

    const { cwd, env, actor, signal } = context;
    const plan = planLaunch({ ...request, goal: 'consult', sandbox_mode: 'read-only', root, cwd, env, actor }, task);
    context.vet?.(plan);
    assertRunnable(root, plan);
    const owner = await takeTask(task, plan, FOREGROUND);
    signal?.addEventListener('abort', () => owner.stop());
    context.report?.({
      kind: 'event',
      text: `${plan.binding.pair.author_runner} is planning task ${id}. \`taskgate logs ${id} -f\` shows what it does.`,
    });
    const created = await split(owner);
    return {
      parent: id,
      tasks: created.map(({ id, title, blocked_by, body }) => ({ id, title, blocked_by, criteria: criteriaOf(body) })),
    };
  },
});
