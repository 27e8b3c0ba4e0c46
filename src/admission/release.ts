import { TaskgateError } from '../core/errors.ts';
import type { Repository } from '../git/repository.ts';
import { isBackAt } from '../git/snapshot.ts';
import { liveness } from '../process/identity.ts';
import { treeLiveness } from '../process/tree.ts';
import { liveClaim } from '../tasks/claims.ts';
import type { Task } from '../tasks/task.ts';
import { blockersFor, refusal } from './blockers.ts';
import { findHolder } from './holder.ts';
import { type Hold, type LedgerEntry, recordInLedger } from './ledger.ts';
import { tidyPins } from './pins.ts';
import { amendHold, replaced } from './scope.ts';
import { emptyReason, type ReleaseReason, standingOf } from './standing.ts';

/** The watcher is leaving. A hold with nothing in it ends; one with work in it waits for the task's next step. */
export async function park(repository: Repository, task: Task): Promise<void> {
  const entry = await amendHold(repository, task, (hold, holds) => {
    if (hasOtherClaimant(hold)) return undefined;
    const mayBeWritten = hold.scope || (hold.leased && liveClaim(task, task.claimed_by));
    if (!mayBeWritten && isBackAt(hold.base, hold.last)) return releaseEntry(holds, hold, emptyReason(hold));
    return hold.claimant ? { record: 'parked', holds: replaced(holds, hold, { claimant: null }) } : undefined;
  });
  tidyPins(repository, entry);
}

export async function releaseCancelled(repository: Repository, task: Task): Promise<void> {
  const entry = await amendHold(repository, task, (hold, holds) =>
    isWriting(hold) ? undefined : releaseEntry(holds, hold, 'cancelled'),
  );
  tidyPins(repository, entry);
}

export async function releaseCompleted(repository: Repository, task: Task, receipt: object): Promise<void> {
  const entry = await amendHold(repository, task, (hold, holds) => ({
    ...releaseEntry(holds, hold, 'completed'),
    record: 'completion_accepted',
    receipt,
  }));
  tidyPins(repository, entry);
}

/** A person's word that the task's processes, which cannot be seen from here, are gone. */
export async function forgetProcesses(repository: Repository, task: Task, reason: string): Promise<void> {
  await amendHold(repository, task, (hold, holds) => ({
    record: 'parked',
    vouched: reason,
    holds: replaced(holds, hold, { claimant: null, scope: hold.scope && { ...hold.scope, processes: null } }),
  }));
}

/** Ends a hold whose task no longer exists, and so can be neither finished nor cancelled. */
export async function releaseOrphan(repository: Repository, root: string, reason: string): Promise<Hold> {
  let orphan: Hold | undefined;
  const entry = await recordInLedger(repository, (holds) => {
    orphan = holds.find((hold) => {
      const standing = standingOf(hold, repository);
      return !findHolder(hold.holder, repository) && !(standing.kind === 'writing' && standing.liveness === 'alive');
    });
    return orphan && { ...releaseEntry(holds, orphan, 'abandoned'), vouched: reason };
  });
  tidyPins(repository, entry);
  if (orphan) return orphan;
  const blockers = blockersFor({ root }, repository);
  throw blockers.length > 0
    ? refusal(blockers)
    : new TaskgateError('not_running', `Nothing holds ${repository.worktree}.`);
}

export function releaseEntry(holds: Hold[], hold: Hold, reason: ReleaseReason | 'completed'): LedgerEntry {
  return {
    record: 'released',
    reason,
    task: hold.holder,
    run_ids: hold.scope ? [...hold.run_ids, hold.scope.run_id] : hold.run_ids,
    base: hold.base,
    last: hold.last,
    resumed: hold.resumed,
    holds: holds.filter((other) => other !== hold),
  };
}

/** A second launch of the same task, which claims its repositories before it takes the task. */
function hasOtherClaimant({ claimant }: Hold): boolean {
  return claimant !== null && claimant.pid !== process.pid && liveness(claimant) !== 'dead';
}

function isWriting({ scope }: Hold): boolean {
  return !!scope?.processes && treeLiveness(scope.processes) !== 'dead';
}
