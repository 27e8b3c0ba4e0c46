import { isHolder } from '../../admission/holder.ts';
import { type Hold, recordInLedger } from '../../admission/ledger.ts';
import { pin } from '../../admission/pins.ts';
import { standingOf } from '../../admission/standing.ts';
import { snapshotOfCommit } from '../../git/snapshot.ts';
import { markAdopted, unsettledScopes } from '../../task-agent/ledger.ts';
import { readOldRunner } from '../../task-agent/runner.ts';
import { unsettledTasks } from '../../task-agent/unsettled.ts';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import { measure, ownFilesIn } from '../../workspace/measure.ts';
import { supervisionOf } from '../report/supervision.ts';
import { hasEarnedCompletion, readOrExplain } from './blockers.ts';
import { inheritLaunch } from './launch.ts';
import { holdFrom, isAllItsOwn, type OldSpan, oldSpans } from './spans.ts';

/**
 * Turns what task-agent left unfinished into our own records: a hold in each repository, and an ended launch in each
 * task. The old ledger is marked last, so an adoption that was cut short is simply made again.
 */
export async function adoptOldWork(target: TaskLocation): Promise<void> {
  const unsettled = unsettledTasks(target.root);
  const isOwed = !unsettled.some(({ dir }) => dir === target.dir) && readOldRunner(target);
  for (const location of isOwed ? [...unsettled, target] : unsettled) {
    const task = readOrExplain(location);
    if (typeof task !== 'string') await adoptTask(task);
  }
}

async function adoptTask(task: Task): Promise<void> {
  const spans = oldSpans(task);
  if (spans.some(({ writers }) => writers !== 'dead') || supervisionOf(task).any === 'alive') return;
  if (!hasEarnedCompletion(task)) {
    const held = [];
    for (const span of spans) held.push({ repository: span.repository, ...(await adoptSpan(task, span)) });
    await inheritLaunch(task, held);
  }
  const adopted = spans.flatMap(({ scopes }) => scopes);
  markAdopted(task, adopted);
}

async function adoptSpan(task: Task, span: OldSpan): Promise<{ hold: Hold; isReverted: boolean }> {
  const { repository, scopes } = span;
  const hold = holdFrom(task, span);
  const { head } = hold.base;
  const assumed = isAllItsOwn(span) ? undefined : true;
  if (head) hold.base = { ...snapshotOfCommit(repository, head, ownFilesIn(task.root, repository)), assumed };
  hold.last = measure(task.root, repository, { keep: true });
  const standing = standingOf(hold, repository);
  if (standing.kind === 'lapsed') return { hold, isReverted: standing.reason !== 'cancelled' };
  pin(repository, hold);
  await recordInLedger(repository, (holds) => {
    // A rival may have adopted it meanwhile, and the task may even have completed since.
    const isOwed = unsettledScopes(task).some(({ run_id }) => run_id === scopes[0].run_id);
    if (!isOwed || holds.some(({ holder }) => isHolder(task, holder, repository))) return undefined;
    return { record: 'adopted', task: hold.holder, holds: [...holds, hold] };
  });
  return { hold, isReverted: false };
}
