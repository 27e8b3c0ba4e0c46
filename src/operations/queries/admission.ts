import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { Blocker, blockersFor } from '../../admission/blockers.ts';
import { optional } from '../../core/schema.ts';
import { requireRepository } from '../../git/repository.ts';
import { unsettledTasks } from '../../task-agent/unsettled.ts';
import { filled, task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';

export const admission = defineOperation({
  input: z.strictObject({
    task,
    repo: optional(filled(4096), "default: the task's first repository, else the current one"),
  }),
  output: z.object({
    schema_version: z.literal(1),
    task_dir: z.string(),
    repository: z.string(),
    admitted: z.boolean(),
    blockers: z.array(Blocker),
  }),
  async run(input, context) {
    const task = taskAt(context, input.task);
    const repository = requireRepository(resolve(context.cwd, input.repo ?? task.repos[0] ?? '.'));
    // Judging task-agent's ledgers takes the gates, which are slow to load.
    const judge =
      unsettledTasks(task.root).length > 0 ? (await import('../../runs/inherit/blockers.ts')).allBlockers : blockersFor;
    const blockers = judge(task, repository);
    return {
      schema_version: 1 as const,
      task_dir: task.dir,
      repository: repository.worktree,
      admitted: blockers.length === 0,
      blockers,
    };
  },
});
