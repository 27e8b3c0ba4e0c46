import { join } from 'node:path';
import * as z from 'zod/mini';
import { timestamp } from '../core/time.ts';
import { appendRecord, readRecords } from '../store/lines.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { Assurance } from '../workspace/settings.ts';

export const ADMISSIONS_FILE = 'reviews/admissions.jsonl';

/** Who writes, who must review, and under which rule. */
export const Binding = z.lazy(() =>
  z.object({
    admission_id: z.string(),
    evaluated_at: z.string(),
    decision: z.enum(['admitted', 'exempt']),
    assurance_strategy: z.prefault(Assurance, 'cross_provider'),
    assurance_source: z.optional(z.string()),
    classification: z.looseObject({ work_class: z.enum(['material', 'read_only_lookup']) }),
    pair: z.looseObject({
      author_runner: z.string(),
      author_family: z.string(),
      reviewer_runner: z.nullish(z.string()),
      reviewer_family: z.nullish(z.string()),
      reviewer_source: z.nullish(z.string()),
      live_scenarios: z.optional(z.array(z.string())),
    }),
  }),
);
export type Binding = z.output<typeof Binding>;

const Annulment = z.object({ kind: z.literal('annulled_admission'), annuls: z.string() });

/** Every binding under which an author ran, oldest first. The last is in force. */
export function readBindings({ dir }: TaskLocation): Binding[] {
  const records = readRecords(join(dir, ADMISSIONS_FILE), z.union([Binding, Annulment]));
  const annulled = new Set(records.flatMap((record) => ('annuls' in record ? record.annuls : [])));
  return records.flatMap((record) => ('annuls' in record || annulled.has(record.admission_id) ? [] : record));
}

export function bind(task: TaskLocation, binding: Binding): void {
  const fixed = { schema_version: 1, workflow: 'standard', rework_rounds: 'unlimited' };
  appendRecord(join(task.dir, ADMISSIONS_FILE), { ...fixed, ...binding });
}

/** Takes back the binding of an author that never started. */
export function annul(task: TaskLocation, admissionId: string): void {
  if (!readBindings(task).some(({ admission_id }) => admission_id === admissionId)) return;
  appendRecord(join(task.dir, ADMISSIONS_FILE), {
    schema_version: 1,
    kind: 'annulled_admission',
    annuls: admissionId,
    recorded_at: timestamp(),
    reason: 'The author never started.',
  });
}

export function needsReviewer(binding: Binding): boolean {
  return binding.decision === 'admitted' && binding.assurance_strategy !== 'live_acceptance_only';
}

export function sameTerms(a: Binding | undefined, b: Binding): boolean {
  const terms = ({ decision, assurance_strategy, pair }: Binding): string =>
    JSON.stringify([
      decision,
      assurance_strategy,
      pair.author_runner,
      pair.author_family,
      pair.reviewer_runner,
      pair.reviewer_family,
      pair.live_scenarios,
    ]);
  return a !== undefined && terms(a) === terms(b);
}

export function sameFamily(a: string | null | undefined, b: string | null | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}
