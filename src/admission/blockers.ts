import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { shellQuote } from '../core/text.ts';
import type { Repository } from '../git/repository.ts';
import { fingerprintOf } from '../git/snapshot.ts';
import type { Task } from '../tasks/task.ts';
import { findHolder, isHolder, workspaceOf } from './holder.ts';
import { type Hold, readHolds } from './ledger.ts';
import { revertCommand } from './revert.ts';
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
  const holder = findHolder(hold.holder, repository);
  const { id, title, folder } = holder ?? hold.holder;
  const elsewhere = root === applicant.root ? '' : ` --root ${shellQuote(root)}`;
  const type = (command: string, rest = ''): string => `\`taskgate ${command} ${id}${rest}${elsewhere}\``;
  const who = `Task ${id} ("${title}")${elsewhere && ` of ${root}`} has held ${repository.worktree} since ${hold.since}`;
  const task = join(root, 'tasks', folder);

  if (standing.kind === 'writing') {
    const next =
      standing.liveness === 'alive'
        ? `and is running. Wait for it with ${type('wait')}, or cancel it with ${type('set-status', ' cancelled')}.`
        : `from another PID namespace, so it may be running. Look from there, or if that is gone for good, ${type('abandon', ' --reason …')}.`;
    return { task, reason: own ? 'unresolved_own_write_scope' : 'live_overlapping_write', detail: `${who} ${next}` };
  }
  if (standing.kind === 'claimed') {
    const next = `${standing.claim.by} has claimed it until ${standing.claim.expires_at}. Wait, or end that with ${type('release')}.`;
    return { task, reason: 'live_overlapping_write', detail: `${who}. ${next}` };
  }
  const worktree = worktreeOf(hold, repository);
  const ways = holder
    ? [`finish it: ${type('run')}`, `cancel it: ${type('set-status', ' cancelled')}`]
    : [
        `its task is gone, so give the hold up: \`taskgate abandon --repo ${shellQuote(repository.worktree)} --reason …\``,
      ];
  // With someone else's changes on top, the repository does not come back to what the author was given.
  const revert = hold.resumed ? 'revert it, and then cancel it' : 'revert it';
  if (worktree && hold.run_ids.length > 0) ways.push(`${revert}: \`${revertCommand(worktree, hold)}\``);
  return {
    task,
    reason: own ? 'unresolved_own_write_scope' : 'unreviewed_overlapping_write',
    detail: [`${who}, with a change that is not approved. To free it:`, ...ways].join('\n  - '),
    write_result_digest: fingerprintOf(standing.result),
  };
}

export function refusal(blockers: Blocker[]): TaskgateError {
  const message = blockers.map(({ reason, detail }) => `[${reason}] ${detail}`).join('\n');
  return new TaskgateError('repository_held', message, { blockers });
}
