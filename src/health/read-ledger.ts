import { ledgerPath } from '../admission/ledger.ts';
import { TaskgateError } from '../core/errors.ts';
import type { Repository } from '../git/repository.ts';
import { type Link, lastLink, readChain } from '../store/chain.ts';

/** Every record of a repository's ledger. A lost line hides all that follow it, so that is an error. */
export function readLedger(repository: Repository): Link[] {
  const path = ledgerPath(repository);
  const last = lastLink(path);
  const links = readChain(path);
  if (!last || links.some(({ id }) => id === last.id)) return links;
  throw new TaskgateError(
    'invalid_file',
    `${path} has lost a line after record ${links.length}. Restore it; or, while no task runs, move it away, which forgets every hold.`,
  );
}
