import { TaskgateError } from '../core/errors.ts';
import { commitsLeftAside, reflogEnd } from '../git/reflog.ts';
import type { Repository } from '../git/repository.ts';
import { fingerprintOf, type Snapshot } from '../git/snapshot.ts';
import type { ProcessTree } from '../process/tree.ts';
import type { Task } from '../tasks/task.ts';
import { isHolder } from './holder.ts';
import { type Hold, type LedgerEntry, readHolds, recordInLedger } from './ledger.ts';
import { pin } from './pins.ts';
import { resumeAt } from './spans.ts';

/** Records a run's processes before they may write, so that they keep the hold even if their watcher dies. */
export async function openScope(
  repository: Repository,
  task: Task,
  runId: string,
  processes: ProcessTree,
  given?: Snapshot,
): Promise<void> {
  const opened = await amendHold(repository, task, (hold, holds) => ({
    record: 'opened',
    run_id: runId,
    holds: replaced(holds, hold, {
      ...(given && !hold.scope && resumeAt(hold, given)),
      scope: { run_id: runId, processes, reflog_mark: reflogEnd(repository) },
    }),
  }));
  if (!opened) {
    throw new TaskgateError('repository_held', `Task ${task.id} has lost its hold on ${repository.worktree}.`);
  }
}

export async function closeScope(repository: Repository, task: Task, runId: string, after: Snapshot): Promise<void> {
  await amendHold(repository, task, (hold, holds) => {
    if (hold.scope?.run_id !== runId) return undefined;
    const changed = fingerprintOf(after) !== fingerprintOf(hold.last);
    if (changed) pin(repository, { ...hold, last: after });
    const run_ids = changed ? [...hold.run_ids, runId] : hold.run_ids;
    return {
      record: 'closed',
      run_id: runId,
      changed,
      holds: replaced(holds, hold, { scope: null, last: after, run_ids, aside: asideOf(hold, repository) }),
    };
  });
}

/** With those of the run in progress. */
export function asideOf({ aside, scope }: Hold, repository: Repository): string[] | undefined {
  const fresh = scope?.reflog_mark === undefined ? [] : commitsLeftAside(repository, scope.reflog_mark);
  return fresh.length > 0 ? [...(aside ?? []), ...fresh] : aside;
}

export function holdOf(repository: Repository, task: Task): Hold | undefined {
  return readHolds(repository).find(({ holder }) => isHolder(task, holder, repository));
}

/** Appends an entry about the task's own hold. With no such hold it does nothing, so each amendment can be repeated. */
export function amendHold(
  repository: Repository,
  task: Task,
  amend: (hold: Hold, holds: Hold[]) => LedgerEntry | undefined,
): Promise<LedgerEntry | undefined> {
  return recordInLedger(repository, (holds) => {
    const hold = holds.find(({ holder }) => isHolder(task, holder, repository));
    return hold && amend(hold, holds);
  });
}

export function replaced(holds: Hold[], hold: Hold, changes: Partial<Hold>): Hold[] {
  return holds.map((other) => (other === hold ? { ...hold, ...changes } : other));
}
