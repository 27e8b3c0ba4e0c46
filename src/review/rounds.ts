import { join } from 'node:path';
import * as z from 'zod/mini';
import { timestamp } from '../core/time.ts';
import { appendRecord, readRecords } from '../store/lines.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { keepFindingIds } from './finding-ids.ts';
import { Grade, type Graded } from './grade.ts';
import { Product } from './product.ts';
import { Scrutiny } from './scrutiny.ts';
import { Subject } from './subject.ts';
import { Criterion, Finding } from './verdict.ts';

export const ROUNDS_FILE = 'reviews/rounds.jsonl';

/** One finished review. */
export const Round = z.lazy(() =>
  z.object({
    round: z.number(),
    recorded_at: z.string(),
    event_id: z.string(),
    review_provider: z.nullish(z.string()),
    reviewer_family: z.nullish(z.string()),
    decision: z.nullable(z.string()),
    repeated_finding_ids: z.prefault(z.array(z.string()), []),
    // task-agent's rounds have none of the rest.
    subject: z.optional(Subject),
    grade: z.optional(Grade),
    scrutiny: z.optional(Scrutiny),
    product: z.optional(Product),
    criteria: z.prefault(z.array(Criterion), []),
    findings: z.prefault(z.array(Finding), []),
  }),
);
export type Round = z.output<typeof Round>;

export function readRounds({ dir }: TaskLocation): Round[] {
  return readRecords(join(dir, ROUNDS_FILE), Round);
}

export function isApproval({ decision }: Round): boolean {
  return /^(approved?|accept(ed)?)$/i.test(decision?.trim() ?? '');
}

/** Records a review run's decision once, however often that run is finalised. */
export function recordRound(
  task: TaskLocation,
  review: { runId: string; agent: string; family: string; subject: Subject; scrutiny?: Scrutiny | undefined },
  graded: Graded,
): Round {
  const rounds = readRounds(task);
  const event_id = `standard-review:${review.runId}`;
  const recorded = rounds.find((round) => round.event_id === event_id);
  if (recorded) return recorded;

  const earlier = rounds.flatMap((round) => round.findings);
  const findings = keepFindingIds(graded.findings, earlier);
  const finding_ids = findings.map(({ id }) => id);
  const repeated_finding_ids = finding_ids.filter((id) => earlier.some((finding) => finding.id === id));
  const round: Round = {
    round: rounds.length + 1,
    recorded_at: timestamp(),
    event_id,
    review_provider: review.agent,
    reviewer_family: review.family,
    ...graded,
    findings,
    repeated_finding_ids,
    subject: review.subject,
    scrutiny: review.scrutiny,
  };
  const warning = repeated_finding_ids.length > 0 ? `Raised before: ${repeated_finding_ids.join(', ')}` : null;
  appendRecord(join(task.dir, ROUNDS_FILE), { schema_version: 1, ...round, finding_ids, warning });
  return round;
}
