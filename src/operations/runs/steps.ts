import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { assertCanDetach } from '../../runs/launch/launch.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { assertIdle } from '../../runs/watch/take.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { applicationInputs, extensionInputs } from './extensions.ts';
import { taskAt } from './find.ts';
import { authoring, manner, reviewerModel, where } from './inputs.ts';
import { Launched, launchTask, recovered, startAndFollow } from './launching.ts';

export const author = defineOperation({
  input: z.strictObject({ task, ...authoring, ...extensionInputs }),
  output: Launched,
  run: (input, context) => launchTask(taskAt(context, input.task), 'author', input, context),
});

export const review = defineOperation({
  input: z.strictObject({ task, ...where, model: reviewerModel, ...manner, ...applicationInputs }),
  output: Launched,
  run: ({ model, ...input }, context) =>
    launchTask(taskAt(context, input.task), 'review', { ...input, reviewer_model: model }, context),
});

export const reattach = defineOperation({
  input: z.strictObject({ task, foreground: manner.foreground, destination: applicationInputs.destination }),
  output: Summary,
  async run({ foreground, destination, ...input }, context) {
    const found = taskAt(context, input.task);
    const launch = assertIdle(found);
    if (!launch || launch.ending) {
      throw new TaskgateError(
        'not_running',
        `Task ${found.id} has lost no watcher. Start it with \`taskgate run ${found.id}\`.`,
      );
    }
    if (!foreground) assertCanDetach(context.env);
    const task = await recovered(found, context);
    if (summarise(task).run === 'ended') return summarise(task);
    if (launch.plan.isolation)
      return (await (await import('../drain/single.ts')).runIsolated(task, { foreground }, context)) as Summary;
    context.vet?.(launch.plan);
    return startAndFollow(task, launch.plan, { foreground, destination, reattaching: true }, context);
  },
});
