import * as z from 'zod/mini';
import type { ReviewStatus } from '../review/status.ts';

/** One thing that stands between a task and completion. */
export const Gate = z.object({
  gate: z.enum([
    'contract_absent',
    'run_unfinished',
    'own_files_committed',
    'git_unfinished',
    'plan_unfinished',
    'evidence_missing',
    'deliverables_invalid',
    'check_not_passed',
    'review_not_approved',
    'application_objects',
    'landing_refused',
    'not_landed',
    'status_not_completed',
  ]),
  reason: z.string(),
});
export type Gate = z.output<typeof Gate>;

/** A required check, and its latest run on the present trees, if it has had one. */
export type CheckState = { command: string; result: { run_id: string; passed: boolean } | undefined };

export type GateFacts = { paperwork: Gate[]; checks: CheckState[]; review: ReviewStatus };

/** Every failing gate. A task completes only when there is none, or by a person's override. */
export function failingGates({ paperwork, checks, review }: GateFacts): Gate[] {
  const gates = [...paperwork];
  for (const { command, result } of checks) {
    if (result?.passed) continue;
    gates.push({
      gate: 'check_not_passed',
      reason: `\`${command}\` ${result ? 'failed' : 'has not run'} on this tree.`,
    });
  }
  if (!review.satisfied) gates.push({ gate: 'review_not_approved', reason: review.reason });
  return gates;
}

export function listGates(gates: Gate[]): string {
  return gates.map(({ reason }) => `\n  - ${reason}`).join('');
}
