// Where the backlog meets runs. Only a task with a .runner/ folder has ever had one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import type { Context } from '../operation.ts';

/** Called before any change to `completed`. */
export async function assertMayComplete(task: Task): Promise<void> {
  if (!existsSync(join(task.dir, '.runner'))) return;
  throw new TaskgateError(
    'gates_not_passed',
    `An author has worked on task ${task.id}, so it completes through review.`,
  );
}

/** Called after a change to `completed` or `cancelled`. Lines for the user go to `context.report`. */
export async function afterStatusChange(_task: Task, _context: Context): Promise<void> {}

/** A live run counts as a claim. */
export async function liveRun(_task: TaskLocation): Promise<boolean> {
  return false;
}
