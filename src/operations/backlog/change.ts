import { TaskgateError } from '../../core/errors.ts';
import { revisionOf } from '../../tasks/history.ts';
import { finishBatch } from '../../tasks/publish.ts';
import type { Task, TaskFile, TaskLocation } from '../../tasks/task.ts';
import { type Cause, type TaskChange, updateTaskFile } from '../../tasks/update.ts';
import { followSettings } from '../../workspace/ignore.ts';
import type { Context } from '../operation.ts';
import { findTask } from './scope.ts';

/** Who asks for a change, and the revision that they last saw. */
export type Request = { as?: string | undefined; revision?: number | undefined };

/** Finds a task that is about to be written, after finishing whatever a killed `add` left. */
export function taskToChange(context: Context, ref: string | number): TaskLocation {
  const location = findTask(context, ref);
  finishBatch(location.root);
  followSettings(location);
  return location;
}

export function changeTask(
  location: TaskLocation,
  request: Request,
  context: Context,
  change: (task: Task) => TaskChange | undefined,
  cause?: Cause,
): Promise<TaskFile> {
  const guarded = (task: Task, file: TaskFile): TaskChange | undefined => {
    assertRevision(file, request.revision);
    return change(task);
  };
  return updateTaskFile(location, request.as ?? context.actor, guarded, cause);
}

export function assertRevision(file: TaskFile, expected: number | undefined): void {
  if (expected === undefined) return;
  const revision = revisionOf(file);
  if (revision !== expected)
    throw changedMeanwhile(file.task, `is at revision ${revision}, not ${expected}`, { revision });
}

export function changedMeanwhile({ id }: Task, how: string, details?: Record<string, unknown>): TaskgateError {
  return new TaskgateError(
    'revision_mismatch',
    `Task ${id} ${how}. Read it again with \`taskgate show ${id}\`.`,
    details,
  );
}
