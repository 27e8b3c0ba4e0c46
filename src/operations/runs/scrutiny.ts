import * as z from 'zod/mini';
import { described } from '../../core/schema.ts';
import { bindPacket } from '../../review/scrutiny.ts';
import { filled } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from './find.ts';
import { Launched, launchTask } from './launching.ts';
import { review } from './steps.ts';

export const productReview = defineOperation({
  input: z.extend(review.input, {
    packet: described(filled(4096), "a file in the task's folder that says what the product's user must be able to do"),
  }),
  output: Launched,
  run({ model, packet, ...input }, context) {
    const task = taskAt(context, input.task);
    const scrutiny = { packet: bindPacket(task, packet, context.cwd) };
    return launchTask(task, 'review', { ...input, reviewer_model: model, scrutiny }, context);
  },
});

export const reviewCandidate = defineOperation({
  input: z.extend(review.input, { detach: described(z.optional(z.boolean()), 'return once it is under way') }),
  output: Launched,
  run({ model, detach, ...input }, context) {
    const asked = { ...input, reviewer_model: model, scrutiny: { constraints: true }, follow: !detach };
    return launchTask(taskAt(context, input.task), 'review', asked, context);
  },
});
