import { relative, resolve } from 'node:path';
import { findRepository, type Repository } from '../git/repository.ts';
import { isBackAt, type Snapshot } from '../git/snapshot.ts';
import { hasWitness } from '../git/witness.ts';
import { combined, liveness } from '../process/identity.ts';
import { treeLiveness } from '../process/tree.ts';
import { isUnchanged, takeFingerprint } from '../task-agent/fingerprint.ts';
import { type Claim, liveClaim } from '../tasks/claims.ts';
import { measure } from '../workspace/measure.ts';
import { findHolder, workspaceOf } from './holder.ts';
import type { Hold } from './ledger.ts';

export type ReleaseReason = 'no_change' | 'reverted' | 'cancelled' | 'abandoned';

/** What a recorded hold amounts to now. */
export type Standing =
  | { kind: 'writing'; liveness: 'alive' | 'unknown' }
  | { kind: 'claimed'; claim: Claim }
  | { kind: 'unreviewed'; result: Snapshot }
  | { kind: 'lapsed'; reason: ReleaseReason };

/** Judged from the kernel and the files. The holder's status counts only when it says cancelled. */
export function standingOf(hold: Hold, repository: Repository): Standing {
  const writers = combined([
    hold.claimant ? liveness(hold.claimant) : 'dead',
    hold.scope?.processes ? treeLiveness(hold.scope.processes) : 'dead',
  ]);
  if (writers !== 'dead') return { kind: 'writing', liveness: writers };
  if (hold.landing) return { kind: 'lapsed', reason: 'no_change' };
  const task = findHolder(hold.holder, repository);
  if (task?.status === 'cancelled') return { kind: 'lapsed', reason: 'cancelled' };
  const claim = hold.leased && task && liveClaim(task, task.claimed_by);
  if (claim) return { kind: 'claimed', claim };
  const worktree = worktreeOf(hold, repository);
  const old = hold.inherited_from;
  // No run of ours recorded what task-agent's author, or an outside one, has left.
  const isRecorded = !old && !hold.leased;
  if (!worktree || (isRecorded && hasWitness(worktree, hold.base.tree, hold.last.tree)))
    return { kind: 'unreviewed', result: hold.last };
  const now = measure(workspaceOf(hold.holder, repository), worktree, { keep: false, known: hold.last });
  if (isBackAt(hold.base, now) || (old?.head === now.head && isUnchanged(old, takeFingerprint(worktree))))
    return { kind: 'lapsed', reason: emptyReason(hold) };
  return { kind: 'unreviewed', result: isRecorded ? hold.last : now };
}

export function emptyReason(hold: Hold): ReleaseReason {
  return hold.run_ids.length > 0 ? 'reverted' : 'no_change';
}

/** The checkout that the hold was taken in, which may be another linked worktree. Undefined if it was removed. */
export function worktreeOf(hold: Hold, repository: Repository): Repository | undefined {
  const path = resolve(repository.common_dir, hold.worktree);
  if (path === repository.worktree || hold.git_dir === relative(repository.common_dir, repository.git_dir))
    return repository;
  const found = findRepository(path);
  return found?.worktree === path && found.common_dir === repository.common_dir ? found : undefined;
}
