import type { Repository } from '../git/repository.ts';
import type { Task } from '../tasks/task.ts';
import { holderOf, isHolder } from './holder.ts';
import { recordInLedger } from './ledger.ts';

/** Files a landed task's receipt and ends its hold. After a crash the hold may have lapsed, and the receipt still counts. */
export async function recordLanding(repository: Repository, task: Task, receipt: object): Promise<void> {
  await recordInLedger(repository, (holds) => ({
    record: 'completion_accepted',
    reason: 'completed',
    task: holderOf(task, repository),
    receipt,
    holds: holds.filter(({ holder }) => !isHolder(task, holder, repository)),
  }));
}
