import { shellQuote } from '../core/text.ts';
import type { Repository } from '../git/repository.ts';
import { findHolder, workspaceOf } from './holder.ts';
import type { Hold } from './ledger.ts';
import { revertCommand } from './revert.ts';
import { type Standing, worktreeOf } from './standing.ts';

/** What frees a held repository, in commands that can be typed in the reader's workspace. */
export function remedyFor(hold: Hold, standing: Standing, reader: { root: string }, repository: Repository): string {
  const root = workspaceOf(hold.holder, repository);
  const holder = findHolder(hold.holder, repository);
  const elsewhere = root === reader.root ? '' : ` --root ${shellQuote(root)}`;
  const type = (command: string, rest = ''): string =>
    `\`taskgate ${command} ${(holder ?? hold.holder).id}${rest}${elsewhere}\``;

  if (standing.kind === 'writing') {
    return standing.liveness === 'alive'
      ? `Wait for it with ${type('wait')}, or cancel it with ${type('set-status', ' cancelled')}.`
      : `Look from there, or if that is gone for good, ${type('abandon', ' --reason …')}.`;
  }
  if (standing.kind === 'claimed') {
    const { by, expires_at } = standing.claim;
    return `${by} has claimed it until ${expires_at}. Wait, or end that with ${type('release')}.`;
  }
  const abandon = `taskgate abandon --repo ${shellQuote(repository.worktree)} --reason …`;
  const ways = holder
    ? [`finish it: ${type('run')}`, `cancel it: ${type('set-status', ' cancelled')}`]
    : [`its task is gone, so give the hold up: \`${abandon}\``];
  const worktree = worktreeOf(hold, repository);
  // With someone else's changes on top, the repository does not come back to what the author was given.
  const revert = hold.resumed ? 'revert it, and then cancel it' : 'revert it';
  if (worktree && hold.run_ids.length > 0) ways.push(`${revert}: \`${revertCommand(worktree, hold)}\``);
  return ['To free it:', ...ways].join('\n  - ');
}
