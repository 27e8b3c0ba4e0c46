import { hasCode } from '../../core/errors.ts';
import { resolveTask } from '../../tasks/resolve.ts';
import { readTask, type Task } from '../../tasks/task.ts';
import type { Call } from './call.ts';

/** The task that a field names. One that does not exist is for the operation to refuse, or to take as a new title. */
export function taskNamed({ root, context }: Call, ref: unknown): Task | undefined {
  if (typeof ref !== 'string' && typeof ref !== 'number') return undefined;
  try {
    return readTask(resolveTask({ root }, ref, context.cwd));
  } catch (error) {
    if (hasCode(error, 'task_not_found')) return undefined;
    throw error;
  }
}

/** The text in a field that holds one value or a list. */
export function strings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}
