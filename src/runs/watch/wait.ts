import { timestamp } from '../../core/time.ts';
import { trace } from '../../tasks/trace.ts';
import { updateTask } from '../../tasks/update.ts';
import type { Step } from '../decide/facts.ts';
import { publishStatus } from '../records/status-file.ts';
import type { Owner } from './owner.ts';

/** Looks at the wall clock each second, because a timer would not count the time that the machine spends suspended. */
export async function wait(
  owner: Owner,
  { until, cause }: Extract<Step, { kind: 'wait' }>,
  begun?: () => void,
): Promise<void> {
  const state = cause === 'quota' ? 'waiting_for_quota' : 'waiting';
  const resets_at = timestamp(new Date(until));
  const message = cause === 'quota' ? `Waiting for the quota until ${resets_at}.` : `Trying again at ${resets_at}.`;
  await markInProgress(owner, cause === 'quota' ? state : null);
  publishStatus(owner.task, { state, current_step: message, resets_at });
  trace(owner.task, message);
  begun?.();
  while (Date.now() < until && !owner.interruption()) await owner.alarm.sleep(Math.min(1000, until - Date.now()));
}

export async function markInProgress({ task, launch }: Owner, status_detail: string | null): Promise<void> {
  if (task.status === 'in_progress' && task.status_detail === status_detail) return;
  await updateTask(task, launch.plan.actor, ({ status }) =>
    status === 'cancelled' ? undefined : { status: 'in_progress', status_detail },
  );
}
