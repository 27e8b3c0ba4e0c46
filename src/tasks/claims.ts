import { timestamp } from '../core/time.ts';
import { readRecords } from './history.ts';
import type { TaskLocation } from './task.ts';

const LEASE_MINUTES = 30;

export type Claim = { by: string; expires_at: string };

/**
 * The claim on a task, unless it has lapsed. task.md names the holder, and the lease runs from the holder's last entry
 * in the history, so nothing has to be running for it to end.
 */
export function liveClaim(location: TaskLocation, holder: string | null | undefined): Claim | undefined {
  if (!holder) return undefined;
  const records = readRecords(location);
  const claim = records.findLast(({ kind, actor }) => kind === 'claim' && actor === holder);
  // The holder's later commands are made from the same account, and need not repeat the name.
  const names = [holder, claim?.kind === 'claim' ? claim.via : undefined];
  const lastActive = records.reduce(
    (last, { actor, at }) => (names.includes(actor) ? Math.max(last, Date.parse(at) || 0) : last),
    0,
  );
  const expiry = lastActive + LEASE_MINUTES * 60_000;
  return expiry > Date.now() ? { by: holder, expires_at: timestamp(new Date(expiry)) } : undefined;
}
