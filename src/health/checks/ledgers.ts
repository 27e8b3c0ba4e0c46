import { findHolder } from '../../admission/holder.ts';
import { ledgerPath, readHolds } from '../../admission/ledger.ts';
import { standingOf } from '../../admission/standing.ts';
import { digest } from '../../core/ids.ts';
import { shellQuote } from '../../core/text.ts';
import type { Repository } from '../../git/repository.ts';
import { readCache, versionOf, writeCache } from '../../workspace/cache.ts';
import type { Problem } from '../finding.ts';
import { readLedger } from '../read-ledger.ts';

/** Gives the holds that no task is going to end, and throws if the ledger is damaged. */
export function checkLedger(root: string, repository: Repository): Problem[] {
  const [name, version] = [`ledger-${digest(repository.common_dir).slice(7, 19)}`, versionOf(ledgerPath(repository))];
  if (readCache(root, name, `${version}`) === undefined) {
    readLedger(repository);
    if (version) writeCache(root, name, `${version}`, '');
  }
  return readHolds(repository).flatMap((hold): Problem[] => {
    const task = findHolder(hold.holder, repository);
    if ((task && task.status !== 'completed') || standingOf(hold, repository).kind !== 'unreviewed') return [];
    const { worktree } = repository;
    const message = task
      ? `Task ${task.id} is marked completed, but still holds ${worktree} with work that nobody approved. Reopen it with \`taskgate set-status ${task.id} planned\`, then run it.`
      : `Task ${hold.holder.id} is gone, but still holds ${worktree}. Restore it, or run \`taskgate abandon --repo ${shellQuote(worktree)} --reason …\`.`;
    return [{ kind: 'ledger', message }];
  });
}
