import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import { KINDS } from './kinds.ts';

const id = z.string().check(z.regex(/^[\w.:-]{1,200}$/));

export const Event = z.looseObject({
  schema_version: z.literal('1.0'),
  event_id: id,
  sequence: z.int().check(z.positive()),
  timestamp: z.iso.datetime({ offset: true }),
  task_ref: z.string(),
  attempt_id: id,
  run_id: id,
  kind: z.string().check(z.refine((kind) => Object.hasOwn(KINDS, kind), 'is no known kind')),
  payload: z.record(z.string(), z.unknown()),
});
export type Event = z.output<typeof Event>;

export function readEvent(value: unknown, folder: string): Event {
  const event = parse(Event, value, 'dev-pipeline gave an invalid event', 'invalid_file');
  if (event.task_ref !== folder) refuse(event, `is about ${event.task_ref}, and not ${folder}`);
  return event;
}

export function assertFollows(event: Event, last: Event | undefined): void {
  if (event.kind === 'attempt_started' && event.sequence === 1 && event.attempt_id !== last?.attempt_id) return;
  if (event.attempt_id !== last?.attempt_id) refuse(event, 'belongs to an attempt that was never started');
  if (event.sequence !== last.sequence + 1) refuse(event, `is number ${event.sequence}, after ${last.sequence}`);
  if (event.run_id !== last.run_id && !KINDS[event.kind]?.opensRun)
    refuse(event, 'belongs to a run that was never started');
}

function refuse({ kind, event_id }: Event, problem: string): never {
  throw new TaskgateError('invalid_file', `dev-pipeline's event ${event_id} (${kind}) ${problem}.`);
}
