import { join } from 'node:path';
import * as z from 'zod/mini';
import { timestamp } from '../../core/time.ts';
import { readJsonIfValid } from '../../store/read.ts';
import { replaceJson } from '../../store/write.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { Spent } from '../decide/budget.ts';

/** A report for people and scripts. No decision is ever read from it. */
const StatusFile = z.looseObject({
  state: z.optional(z.string()),
  current_step: z.optional(z.string()),
  activity: z.optional(z.string()),
  /** Of the run in progress. */
  spent: z.optional(Spent),
});
export type StatusFile = z.output<typeof StatusFile>;

export function readStatusFile({ dir }: TaskLocation): StatusFile {
  return readJsonIfValid(join(dir, 'status.json'), StatusFile) ?? {};
}

/** For the task's owner alone. What was true only of the last step is dropped. */
export function publishStatus(task: TaskLocation, fields: StatusFile): void {
  const { activity, spent, exit_code, resets_at, completion_refusal, ...kept } = readStatusFile(task);
  replaceJson(join(task.dir, 'status.json'), { workflow: 'standard', ...kept, ...fields, updated_at: timestamp() });
}
