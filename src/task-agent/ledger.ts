import { join } from 'node:path';
import * as z from 'zod/mini';
import { timestamp } from '../core/time.ts';
import { appendRecord, readRecords } from '../store/lines.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { Fingerprint } from './fingerprint.ts';

export const OLD_LEDGER = '.runner/write-admission.jsonl';

const Opened = z.object({
  record: z.literal('opened'),
  run_id: z.string(),
  opened_at: z.string(),
  before: Fingerprint,
  claimant_pid: z.nullish(z.number()),
  claimant_pid_namespace: z.nullish(z.string()),
  claimant_process_marker: z.nullish(z.string()),
});

const Line = z.lazy(() =>
  z.discriminatedUnion('record', [
    Opened,
    z.object({
      record: z.literal('closed'),
      run_id: z.string(),
      closed_at: z.string(),
      changed: z.boolean(),
      before: Fingerprint,
      after: Fingerprint,
    }),
    z.object({ record: z.literal('claimant_terminal'), run_id: z.string() }),
    z.object({
      record: z.literal('completion_accepted'),
      accepted_run_ids: z.array(z.string()),
      source: z.optional(z.string()),
      candidate_head: z.nullish(z.string()),
    }),
    // Ours. task-agent skips a kind that it does not know.
    z.object({ record: z.literal('adopted'), run_ids: z.array(z.string()) }),
  ]),
);
type Line = z.output<typeof Line>;

/** One run's right to write a repository. With no `after`, it was never closed. */
export type Scope = Omit<z.output<typeof Opened>, 'record'> & { after?: Fingerprint; hasEnded?: boolean };

/** The scopes that changed something or never closed, and that no completion or adoption has answered for. */
export function unsettledScopes({ dir }: TaskLocation): Scope[] {
  const lines = readRecords(join(dir, OLD_LEDGER), Line);
  const settled = new Set(lines.flatMap(settledBy));
  const has = (record: Line['record'], id: string): boolean =>
    lines.some((line) => line.record === record && 'run_id' in line && line.run_id === id);
  return lines
    .flatMap((line): Scope | [] => {
      if (line.record === 'closed') return line.changed ? { ...line, opened_at: line.closed_at } : [];
      if (line.record !== 'opened' || has('closed', line.run_id)) return [];
      return { ...line, hasEnded: has('claimant_terminal', line.run_id) };
    })
    .filter(({ run_id }) => !settled.has(run_id));
}

export function markAdopted({ dir }: TaskLocation, scopes: Scope[]): void {
  if (scopes.length === 0) return;
  const run_ids = scopes.map(({ run_id }) => run_id);
  appendRecord(join(dir, OLD_LEDGER), { schema_version: 1, record: 'adopted', adopted_at: timestamp(), run_ids });
}

function settledBy(line: Line): string[] {
  if (line.record === 'adopted') return line.run_ids;
  if (line.record !== 'completion_accepted' || line.source === 'terminal_completion_backfill') return [];
  return line.source === 'historical_completion_ready' && !line.candidate_head ? [] : line.accepted_run_ids;
}
