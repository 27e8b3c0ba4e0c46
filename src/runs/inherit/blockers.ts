import { type Applicant, type Blocker, blockerFrom, blockersFor } from '../../admission/blockers.ts';
import { standingOf } from '../../admission/standing.ts';
import { TaskgateError } from '../../core/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { canonicalDigest, takeFingerprint } from '../../task-agent/fingerprint.ts';
import { unsettledScopes } from '../../task-agent/ledger.ts';
import { unsettledTasks } from '../../task-agent/unsettled.ts';
import { readTask, type Task, type TaskLocation } from '../../tasks/task.ts';
import { inspect } from '../report/gates.ts';
import { holdFrom, oldSpans } from './spans.ts';

/** What the repository's ledger says, and what task-agent's ledgers say until they are adopted. Writes nothing. */
export function allBlockers(applicant: Applicant, repository: Repository): Blocker[] {
  return [...blockersFor(applicant, repository), ...inheritedBlockers(applicant, repository)];
}

export function inheritedBlockers(applicant: Applicant, repository: Repository): Blocker[] {
  return unsettledTasks(applicant.root)
    .filter((location) => unsettledScopes(location).some(({ before }) => before.common_dir === repository.common_dir))
    .flatMap((location) => {
      const task = readOrExplain(location);
      if (typeof task !== 'string') return blockersOf(task, applicant, repository);
      const detail = `Task ${location.id} has an unreviewed change here, and cannot be read. ${task}`;
      return { task: location.dir, reason: 'unreviewed_overlapping_write' as const, detail };
    });
}

/** A task's changes under task-agent that no completion has answered for. */
export function inheritedWrites(task: Task): { repository: string; run_id: string; digest: string }[] {
  const writes = unsettledScopes(task).flatMap(({ run_id, after }) =>
    after ? { repository: after.repository, run_id, digest: canonicalDigest(after) } : [],
  );
  return writes.length > 0 && hasEarnedCompletion(task) ? [] : writes;
}

export function readOrExplain(location: TaskLocation): Task | string {
  try {
    return readTask(location);
  } catch (error) {
    if (error instanceof TaskgateError) return error.message;
    throw error;
  }
}

export function hasEarnedCompletion(task: Task): boolean {
  return task.status === 'completed' && inspect(task).gates.length === 0;
}

function blockersOf(task: Task, applicant: Applicant, repository: Repository): Blocker[] {
  const span = oldSpans(task).find((span) => span.repository.common_dir === repository.common_dir);
  if (!span) return [];
  if (span.writers !== 'dead') {
    const isOwn = 'dir' in applicant && applicant.dir === task.dir;
    const detail =
      span.writers === 'alive'
        ? `task-agent is running task ${task.id} in ${span.repository.worktree}. Wait, or end it with \`taskgate stop ${task.id}\`.`
        : `task-agent may be running task ${task.id}, out of sight from here. If it is gone, \`taskgate set-status ${task.id} cancelled\`.`;
    return [{ task: task.dir, reason: isOwn ? 'unresolved_own_write_scope' : 'live_overlapping_write', detail }];
  }
  if (hasEarnedCompletion(task)) return [];
  const hold = holdFrom(task, span);
  const blocker = blockerFrom(hold, standingOf(hold, repository), applicant, repository);
  if (!blocker) return [];
  return span.scopes.map(({ after }) => ({
    ...blocker,
    write_result_digest: canonicalDigest(after ?? takeFingerprint(span.repository)),
  }));
}
