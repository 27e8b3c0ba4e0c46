import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import type { Repository } from '../git/repository.ts';
import { fingerprintOf } from '../git/snapshot.ts';
import type { Task } from '../tasks/task.ts';
import { findHolder, isHolder, workspaceOf } from './holder.ts';
import { type Hold, readHolds } from './ledger.ts';
import { remedyFor } from './remedy.ts';
import { type Standing, standingOf, worktreeOf } from './standing.ts';

export const Blocker = z.lazy(() =>
  z.object({
    task: z.string(),
    reason: z.enum(['live_overlapping_write', 'unresolved_own_write_scope', 'unreviewed_overlapping_write']),
    detail: z.string(),
    write_result_digest: z.optional(z.string()),
  }),
);
export type Blocker = z.output<typeof Blocker>;

/** Who is asking: a task, or a workspace that is about to create one. */
export type Applicant = Task | { root: string };

/** Why the applicant may not write the repository now. Writes nothing. */
export function blockersFor(applicant: Applicant, repository: Repository): Blocker[] {
  return readHolds(repository).flatMap(
    (hold) => blockerFrom(hold, standingOf(hold, repository), applicant, repository) ?? [],
  );
}

export function blockerFrom(
  hold: Hold,
  standing: Standing,
  applicant: Applicant,
  repository: Repository,
): Blocker | undefined {
  if (standing.kind === 'lapsed') return undefined;
  const own = 'dir' in applicant && isHolder(applicant, hold.holder, repository);
  if (own && standing.kind !== 'writing' && worktreeOf(hold, repository) === repository) return undefined;

  const root = workspaceOf(hold.holder, repository);
  const { id, title, folder } = findHolder(hold.holder, repository) ?? hold.holder;
  const where = root === applicant.root ? '' : ` of ${root}`;
  const who = `Task ${id} ("${title}")${where} has held ${repository.worktree} since ${hold.since}`;
  const task = join(root, 'tasks', folder);
  const remedy = remedyFor(hold, standing, applicant, repository);

  if (standing.kind === 'writing') {
    const state = standing.liveness === 'alive' ? 'and is running' : 'from another PID namespace, so it may be running';
    const reason = own ? 'unresolved_own_write_scope' : 'live_overlapping_write';
    return { task, reason, detail: `${who} ${state}. ${remedy}` };
  }
  if (standing.kind === 'claimed') return { task, reason: 'live_overlapping_write', detail: `${who}. ${remedy}` };
  return {
    task,
    reason: own ? 'unresolved_own_write_scope' : 'unreviewed_overlapping_write',
    detail: `${who}, with a change that is not approved. ${remedy}`,
    write_result_digest: fingerprintOf(standing.result),
  };
}

export function refusal(blockers: Blocker[]): TaskgateError {
  const message = blockers.map(({ reason, detail }) => `[${reason}] ${detail}`).join('\n');
  return new TaskgateError('repository_held', message, { blockers });
}
