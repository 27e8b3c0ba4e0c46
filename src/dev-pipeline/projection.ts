import * as z from 'zod/mini';
import { timestamp } from '../core/time.ts';
import { appendRecord, readObjects, readRecords } from '../store/lines.ts';
import { readJsonIfValid } from '../store/read.ts';
import { replaceJson } from '../store/write.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { inPipeline } from './command.ts';
import { assertFollows, Event, readEvent } from './events.ts';
import type { Pipeline } from './options.ts';

const Applied = z.object({ projected_event_ids: z.array(z.string()) });

/**
 * Catches up on what a crash left unapplied and on what the CLI logged unheard, then gives the function that takes each
 * new event. An event is logged, applied, and only then marked, so `apply` must bear being repeated for the last one.
 */
export function openProjection(
  task: TaskLocation,
  { state_dir }: Pipeline,
  apply: (event: Event) => void,
): (value: unknown) => Event {
  const log = inPipeline(task, 'projected-events.jsonl');
  const appliedFile = inPipeline(task, 'projection-cursor.json');
  const logged = readRecords(log, Event);
  const known = new Set(logged.map(({ event_id }) => event_id));
  const marked = readJsonIfValid(appliedFile, Applied)?.projected_event_ids.at(-1);
  let last = logged.at(-1);

  const settle = (event: Event): void => {
    const { event_id, attempt_id, run_id, sequence } = event;
    const ids = logged.slice(0, logged.indexOf(event) + 1).flatMap((it) => (it.run_id === run_id ? it.event_id : []));
    const cursor = { schema_version: 1, attempt_id, run_id, last_sequence: sequence, updated_at: timestamp() };
    replaceJson(inPipeline(task, 'adapter-cursor.json'), { ...cursor, consumed_event_ids: ids });
    apply(event);
    replaceJson(appliedFile, { ...cursor, last_event_id: event_id, projected_event_ids: ids });
  };
  const take = (value: unknown): Event => {
    const event = readEvent(value, task.folder);
    if (known.has(event.event_id)) return event;
    assertFollows(event, last);
    appendRecord(log, event);
    known.add(event.event_id);
    logged.push(event);
    last = event;
    settle(event);
    return event;
  };

  for (const event of logged.slice(logged.findIndex(({ event_id }) => event_id === marked) + 1)) settle(event);
  for (const value of readObjects(inPipeline(task, `${state_dir}/events.jsonl`))) take(value);
  return take;
}
