import { join } from 'node:path';
import * as z from 'zod/mini';
import { timestamp } from '../core/time.ts';
import { readJsonIfValid } from '../store/read.ts';
import { replaceJson } from '../store/write.ts';
import type { TaskLocation } from './task.ts';

export const PHASES_FILE = 'phases.json';

export const Phase = z.enum([
  'planned',
  'implementation',
  'review',
  'rework',
  'live_acceptance',
  'blocked',
  'completed',
  'failed',
]);
export type Phase = z.output<typeof Phase>;

export const PhaseEntry = z.looseObject({
  phase: Phase,
  entered_at: z.string(),
  cause: z.optional(z.record(z.string(), z.unknown())),
});

const Phases = z.looseObject({ phase: Phase, history: z.array(PhaseEntry), updated_at: z.nullish(z.string()) });
export type Phases = z.output<typeof Phases>;

export function readPhases({ dir }: TaskLocation): Phases {
  return readJsonIfValid(join(dir, PHASES_FILE), Phases) ?? { phase: 'planned', history: [] };
}

/** Only the process that owns the task's run may call this. Entering the current phase again adds nothing. */
export function enterPhase(task: TaskLocation, phase: Phase, cause: Record<string, unknown>): void {
  const phases = readPhases(task);
  if (phases.phase === phase) return;
  const now = timestamp();
  replaceJson(join(task.dir, PHASES_FILE), {
    schema_version: 1,
    ...phases,
    task_ref: task.folder,
    phase,
    entered_at: now,
    history: [...phases.history, { phase, entered_at: now, cause: { source: 'task-runner', ...cause } }],
    updated_at: now,
  });
}
