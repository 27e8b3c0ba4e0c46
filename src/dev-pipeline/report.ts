import { join } from 'node:path';
import * as z from 'zod/mini';
import { oneLine } from '../core/text.ts';
import { timestamp } from '../core/time.ts';
import { readJsonIfValid, readTail } from '../store/read.ts';
import { replaceJson } from '../store/write.ts';
import { enterPhase, readPhases } from '../tasks/phases.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { trace, tracePath } from '../tasks/trace.ts';
import type { Event } from './events.ts';
import { describeEvent, KINDS } from './kinds.ts';

const SOURCE = 'dev-pipeline-adapter';
const Progress = z.object({ schema_version: z.literal(1), source: z.optional(z.unknown()) });

/** Shows an event in the task's phases, trace and progress. It may be repeated, and it decides nothing. */
export function reportEvent(task: TaskLocation, event: Event): void {
  const { kind, event_id } = event;
  const phase = KINDS[kind]?.phase;
  if (phase && !(phase === 'implementation' && readPhases(task).phase === 'rework'))
    enterPhase(task, phase, { source: 'dev-pipeline', kind, event_id });

  const activity = oneLine(describeEvent(event), 600);
  const marker = `<!-- dev-pipeline-event:${event_id} -->`;
  if (!readTail(tracePath(task), 1024 * 1024).text.includes(marker)) trace(task, `${activity} ${marker}`);

  const path = join(task.dir, 'progress.json');
  const present = readJsonIfValid(path, Progress);
  if (!present || present.source === SOURCE)
    replaceJson(path, { schema_version: 1, source: SOURCE, activity, updated_at: timestamp() });
}
