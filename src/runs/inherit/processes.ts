import { TaskgateError } from '../../core/errors.ts';
import type { Liveness } from '../../process/identity.ts';
import { isStranger, strangerError } from '../../process/stranger.ts';
import { terminate } from '../../process/terminate.ts';
import { oldProcesses, readOldRunner } from '../../task-agent/runner.ts';
import { readTask, type TaskLocation } from '../../tasks/task.ts';
import { vouchedFor } from './spans.ts';

/** Of the run that task-agent started, if it was the last to launch this task. */
export function oldLiveness(task: TaskLocation): Record<'watcher' | 'child', Liveness> {
  const { watcher, child } = oldProcesses(readOldRunner(task));
  const judged = (seen: Liveness): Liveness => (seen === 'unknown' ? vouchedFor(readTask(task), seen) : seen);
  return { watcher: judged(watcher.liveness), child: judged(child.liveness) };
}

export function assertNoOldRun(task: TaskLocation): void {
  const { id } = task;
  const states = Object.values(oldLiveness(task));
  if (states.includes('alive')) {
    const message = `task-agent is still running task ${id}. Wait for it, or end it with \`taskgate stop ${id}\`.`;
    throw new TaskgateError('already_running', message);
  }
  if (states.includes('unknown')) {
    const message = `task-agent may be running task ${id}, out of sight from here. If it is gone, \`taskgate set-status ${id} cancelled\`.`;
    throw new TaskgateError('supervision_unknown', message);
  }
}

/** The watcher goes first, or it would write `blocked` over a cancellation. False if neither was there. */
export async function stopOldRun(task: TaskLocation): Promise<boolean> {
  const { watcher, child } = oldProcesses(readOldRunner(task));
  const live = [watcher, child].flatMap(({ identity }) => identity ?? []);
  const stranger = live.find((identity) => isStranger(identity, task.dir));
  if (stranger) throw strangerError(stranger, task.dir);
  for (const root of live) await terminate({ root });
  return live.length > 0;
}
