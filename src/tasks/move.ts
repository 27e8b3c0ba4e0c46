import { existsSync, renameSync } from 'node:fs';
import { TaskgateError } from '../core/errors.ts';
import { syncDirectory } from '../store/write.ts';
import { forgetCensus } from '../workspace/census.ts';
import { withNextNumber } from './publish.ts';
import { locate, type TaskLocation } from './task.ts';

/** Renames a task's folder. `name` is given the next free number. The next update mends `id` and `slug` in task.md. */
export async function moveTask(task: TaskLocation, name: (freeId: number) => string): Promise<TaskLocation> {
  let target = task;
  // Even a rename that keeps its number overtakes an `add`, whose listing could otherwise miss the folder in motion.
  await withNextNumber(task.root, ({ freeId, draft, announce }): undefined => {
    target = locate(task.root, name(freeId));
    if (target.folder === task.folder) return;
    if (existsSync(target.dir))
      throw new TaskgateError('duplicate_slug', `${target.dir} already exists. Choose another name.`);
    announce([target.folder]);
    forgetCensus(task.root);
    // The path leads through the draft, so it fails once that has been taken away.
    renameSync(task.dir, `${draft}/../../${target.folder}`);
    syncDirectory(`${task.root}/tasks`);
  });
  return target;
}
