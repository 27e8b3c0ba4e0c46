import { combined, type Liveness } from '../../process/identity.ts';
import { treeLiveness } from '../../process/tree.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { oldLiveness } from '../inherit/processes.ts';
import type { Started } from '../records/journal.ts';
import type { Launch } from '../records/launch.ts';
import { readLaunch, watcherLiveness } from '../records/runner-file.ts';
import { unfinishedRun } from '../watch/adopt.ts';

export type Supervision = { launch: Launch | undefined; run: Started | undefined } & Record<
  'watcher' | 'child' | 'any',
  Liveness
>;

/** What the kernel says of a task's processes. */
export function supervisionOf(task: TaskLocation): Supervision {
  const launch = readLaunch(task);
  const run = launch && unfinishedRun(task);
  const { watcher, child } = launch
    ? { watcher: watcherLiveness(launch), child: run ? treeLiveness(run.processes) : ('dead' as const) }
    : oldLiveness(task);
  return { launch, run, watcher, child, any: combined([watcher, child]) };
}
