import { relative } from 'node:path';
import { holderOf } from '../../admission/holder.ts';
import type { Hold } from '../../admission/ledger.ts';
import { emptyTree, storedTreeOf } from '../../git/diff.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { combined, type Liveness } from '../../process/identity.ts';
import { isUnchanged, takeFingerprint, wasClean } from '../../task-agent/fingerprint.ts';
import { type Scope, unsettledScopes } from '../../task-agent/ledger.ts';
import { readOldRunner, scopeLiveness } from '../../task-agent/runner.ts';
import type { Task } from '../../tasks/task.ts';

/** A task's unsettled scopes in one repository, oldest first. */
export type OldSpan = { repository: Repository; scopes: [Scope, ...Scope[]]; writers: Liveness };

/** A scope whose repository is no longer at its recorded path is left out, and stays unsettled. */
export function oldSpans(task: Task): OldSpan[] {
  const spans = new Map<string, Omit<OldSpan, 'writers'>>();
  for (const scope of unsettledScopes(task)) {
    const { repository: worktree, common_dir } = scope.before;
    const repository = findRepository(worktree);
    if (repository?.worktree !== worktree || repository.common_dir !== common_dir) continue;
    const span = spans.get(common_dir);
    if (span) span.scopes.push(scope);
    else spans.set(common_dir, { repository, scopes: [scope] });
  }
  const runner = spans.size > 0 ? readOldRunner(task) : undefined;
  return [...spans.values()].map((span) => ({
    ...span,
    writers: vouchedFor(task, combined(span.scopes.map((scope) => scopeLiveness(scope, runner)))),
  }));
}

/** Cancelling is the one way for a person to say that task-agent's processes, out of sight from here, are gone. */
export function vouchedFor({ status }: Task, liveness: Liveness): Liveness {
  return status === 'cancelled' && liveness === 'unknown' ? 'dead' : liveness;
}

/** Whether it began from a bare commit and nobody else has written since, so that going back there loses nothing else. */
export function isAllItsOwn({ repository, scopes }: OldSpan): boolean {
  const next = [...scopes.slice(1).map(({ before }) => before), takeFingerprint(repository)];
  return (
    wasClean(scopes[0].before, repository) &&
    scopes.every(({ after }, index) => after && next[index] && isUnchanged(after, next[index]))
  );
}

/** The hold that these scopes amount to. It writes nothing. */
export function holdFrom(task: Task, { repository, scopes }: OldSpan): Hold {
  const [{ before, opened_at }] = scopes;
  const found = storedTreeOf(repository, before.head);
  // History may have been rewritten since. The review is then of everything.
  const tree = found || emptyTree(repository);
  const head = found ? before.head : null;
  const base: Snapshot = { head, head_tree: tree, staged: null, tree, committed: true, stamp: null, assumed: true };
  return {
    holder: holderOf(task, repository),
    worktree: relative(repository.common_dir, repository.worktree),
    since: opened_at,
    ...{ base, last: base, inherited_from: before },
    run_ids: [...new Set(scopes.map(({ run_id }) => run_id))],
    claimant: null,
    scope: null,
  };
}
