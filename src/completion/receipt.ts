import { join } from 'node:path';
import * as z from 'zod/mini';
import { Subject } from '../review/subject.ts';
import { appendRecord, readRecords } from '../store/lines.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { Gate } from './gates.ts';

export const RECEIPTS_FILE = 'reviews/receipts.jsonl';

/** How isolated work reached its branch. `tree` differs from the reviewed one if it was merged with a newer tip. */
export const Landed = z.object({
  branch: z.string(),
  commit: z.string(),
  tree: z.string(),
  reviewed_tree: z.string(),
  audit: z.nullable(
    z.object({ verdict: z.enum(['SAFE', 'RISKY', 'BROKEN']), evidence: z.string(), files: z.array(z.string()) }),
  ),
});
export type Landed = z.output<typeof Landed>;

/** What a completion rested on. Writing it is the moment of completion, and later work does not undo it. */
export const Receipt = z.lazy(() =>
  z.object({
    schema_version: z.literal(1),
    receipt_id: z.string(),
    completed_at: z.string(),
    task: z.number(),
    subject: Subject,
    repositories: z.array(
      z.object({
        repository: z.string(),
        base: z.string(),
        tree: z.string(),
        head: z.nullable(z.string()),
        /** The task held the repository, whose ledger therefore has a copy of this receipt. */
        held: z.boolean(),
      }),
    ),
    checks: z.array(z.object({ command: z.string(), passed: z.boolean(), run_id: z.nullable(z.string()) })),
    author: z.object({ runner: z.string(), family: z.string() }),
    /** Null where the assurance needs no review, and for an override. */
    reviewer: z.nullable(z.object({ runner: z.string(), family: z.string(), round: z.number() })),
    landed: z.optional(Landed),
    assurance: z.string(),
    rounds: z.number(),
    /** Some run was outside any sandbox, by the user's choice. */
    unconfined: z.boolean(),
    override: z.nullable(z.object({ by: z.string(), reason: z.string(), failing_gates: z.array(Gate) })),
    /** The last binding and run that it covers. Later ones are new work. */
    admission_id: z.string(),
    last_run_id: z.nullable(z.string()),
  }),
);
export type Receipt = z.output<typeof Receipt>;

export function readReceipts({ dir }: TaskLocation): Receipt[] {
  return readRecords(join(dir, RECEIPTS_FILE), Receipt);
}

export function writeReceipt({ dir }: TaskLocation, receipt: Receipt): void {
  appendRecord(join(dir, RECEIPTS_FILE), receipt);
}

export const TASK_TRAILER = 'Taskgate-Task';

/** What a landed commit says of itself, so that the history alone shows what was reviewed and by whom. */
export function trailersFor(task: number, reviewedTree: string, reviewer: string | undefined): string[] {
  return [
    `${TASK_TRAILER}: ${task}`,
    `Taskgate-Reviewed-Tree: ${reviewedTree}`,
    `Taskgate-Reviewer: ${reviewer ?? 'none'}`,
  ];
}
