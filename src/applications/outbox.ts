import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { timestamp } from '../core/time.ts';
import { appendRecord, readRecords } from '../store/lines.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { trace } from '../tasks/trace.ts';
import type { ApplicationEvent, Delivery } from './api.ts';
import type { BoundApplication } from './bound.ts';
import { callHook } from './hooks.ts';

export type Notice = Omit<ApplicationEvent, 'task_dir' | 'destination'>;
export type Addressee = { task: TaskLocation; application: BoundApplication; destination: string | null };

const Line = z.object({
  event_id: z.string(),
  notice: z.optional(z.custom<Notice>()),
  delivered: z.optional(z.boolean()),
});

export function outboxPath({ dir }: TaskLocation): string {
  return join(dir, '.runner/application-events.jsonl');
}

/** Recorded before it is offered, so that no crash loses it. A failure to deliver never fails the run. */
export function offer(to: Addressee, notice: Notice): void {
  if (!to.application.hooks.includes('deliver_event')) return;
  const { event_id } = notice;
  if (readRecords(outboxPath(to.task), Line).some((line) => line.event_id === event_id)) return;
  appendRecord(outboxPath(to.task), { event_id, at: timestamp(), notice });
  deliver(to, notice);
}

/** In their order. One that is declined holds back no other, but a hook that fails may hang on each, and ends the round. */
export function offerUndelivered(to: Addressee): void {
  for (const notice of undelivered(to.task)) if (deliver(to, notice) === 'failed') return;
}

export function undelivered(task: TaskLocation): Notice[] {
  const lines = readRecords(outboxPath(task), Line);
  const delivered = new Set(lines.flatMap(({ event_id, delivered }) => (delivered ? event_id : [])));
  return lines.flatMap(({ event_id, notice }) => (notice && !delivered.has(event_id) ? notice : []));
}

function deliver({ task, application, destination }: Addressee, notice: Notice): 'answered' | 'failed' {
  let delivery: Delivery;
  let result: 'answered' | 'failed' = 'answered';
  try {
    delivery = callHook(application, 'deliver_event', { ...notice, task_dir: task.dir, destination }) ?? {
      delivered: false,
    };
  } catch (error) {
    if (!(error instanceof TaskgateError)) throw error;
    delivery = { delivered: false, detail: error.message };
    result = 'failed';
  }
  appendRecord(outboxPath(task), { event_id: notice.event_id, at: timestamp(), ...delivery });
  if (!delivery.delivered) trace(task, `The event ${notice.kind} was not delivered. ${delivery.detail ?? ''}`);
  return result;
}
