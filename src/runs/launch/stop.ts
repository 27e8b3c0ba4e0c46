import { setTimeout as sleep } from 'node:timers/promises';
import { TaskgateError } from '../../core/errors.ts';
import { isStranger, strangerError } from '../../process/stranger.ts';
import { signal } from '../../process/terminate.ts';
import type { Task } from '../../tasks/task.ts';
import { stopOldRun } from '../inherit/processes.ts';
import { blocked, type Launch } from '../records/launch.ts';
import { readLaunch, watcherLiveness } from '../records/runner-file.ts';
import { unfinishedRun } from '../watch/adopt.ts';
import { requestStop } from '../watch/owner.ts';
import { assertIdle } from '../watch/take.ts';
import { settle } from './settle.ts';

/** Time for the watcher to send TERM, wait, send KILL and write its records. */
const WATCHER_GRACE_MS = 8000;

/** Returns only once the watcher has given the task up and every process of its run is gone. False if none was there. */
export async function stopRun(task: Task, actor: string): Promise<boolean> {
  const launch = readLaunch(task);
  if (!launch && (await stopOldRun(task))) return true;
  const wasWatched = !!launch && watcherLiveness(launch) === 'alive';
  if (wasWatched) await dismissWatcher(task, launch);
  const left = assertIdle(task);
  if (!left || (left.ending && !unfinishedRun(task))) return wasWatched;
  await settle(task, left, { actor, givingUp: true, ending: () => blocked('stopped', 'Stopped on request.') });
  return true;
}

async function dismissWatcher(task: Task, launch: Launch): Promise<void> {
  const isAtWork = (): boolean => {
    const current = readLaunch(task);
    return current?.id === launch.id && watcherLiveness(current) === 'alive';
  };
  if (isStranger(launch.watcher, task.dir) && isAtWork()) throw strangerError(launch.watcher, task.dir);
  requestStop(task, launch);
  // It may have been paused, as by Ctrl-Z.
  signal(launch.watcher.pid, 'SIGCONT');
  for (const began = performance.now(); isAtWork(); await sleep(20)) {
    const waited = performance.now() - began;
    if (waited > 3 * WATCHER_GRACE_MS) {
      throw new TaskgateError(
        'processes_survived',
        `The watcher, process ${launch.watcher.pid}, does not end. End it, then stop again.`,
      );
    }
    if (waited > WATCHER_GRACE_MS && !launch.boundary.shared && isAtWork()) signal(launch.watcher.pid, 'SIGKILL');
  }
}
