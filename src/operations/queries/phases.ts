import * as z from 'zod/mini';
import { Actuality, actualityOf } from '../../runs/report/actuality.ts';
import { Phase, PhaseEntry, readPhases } from '../../tasks/phases.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';

export const phases = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({
    schema_version: z.literal(1),
    task_dir: z.string(),
    phase: Phase,
    sequence: z.array(Phase),
    history: z.array(PhaseEntry),
    updated_at: z.nullable(z.string()),
  }),
  run(input, context) {
    const task = taskAt(context, input.task);
    const { phase, history, updated_at = null } = readPhases(task);
    const sequence = history.map((entry) => entry.phase);
    return { schema_version: 1 as const, task_dir: task.dir, phase, sequence, history, updated_at };
  },
});

export const actuality = defineOperation({
  input: z.strictObject({ task }),
  output: Actuality,
  run: (input, context) => actualityOf(taskAt(context, input.task), context.env),
});
