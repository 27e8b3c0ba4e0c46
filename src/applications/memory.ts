import { join } from 'node:path';
import * as z from 'zod/mini';
import { readJsonIfValid } from '../store/read.ts';
import { replaceJson } from '../store/write.ts';
import type { TaskLocation } from '../tasks/task.ts';

const FILE = '.runner/application.json';

/** What the application last said of a task. Queries read this, and never run its code. */
const Memory = z.object({
  session_state: z.prefault(z.record(z.string(), z.unknown()), {}),
  /** The `event_id` of the completion that it has prepared. */
  prepared: z.optional(z.string()),
  objection: z.optional(z.object({ event_id: z.string(), problems: z.array(z.string()) })),
});
type Memory = z.output<typeof Memory>;

export function recall({ dir }: TaskLocation): Memory {
  return readJsonIfValid(join(dir, FILE), Memory) ?? { session_state: {} };
}

/** For the task's owner alone. */
export function remember(task: TaskLocation, changes: Partial<Memory>): void {
  replaceJson(join(task.dir, FILE), { ...recall(task), ...changes });
}
