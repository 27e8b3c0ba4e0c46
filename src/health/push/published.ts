import { tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { isZero } from './entries.ts';
import { type Refs, trackedIds, type Update } from './refs.ts';

type Target = { remote: string; url: string; updates: Update[]; tips: string[] };

/**
 * Commits that the remote has already. After `git remote set-url`, the tracking refs describe another server, and
 * trusting them would skip the whole history. So they count only where the remote bears them out; otherwise it is asked.
 */
export function publishedIds(repository: Repository, refs: Refs, { remote, url, updates, tips }: Target): string[] {
  const stated = updates.flatMap(({ remote_id }) => (remote_id && !isZero(remote_id) ? remote_id : []));
  const isBorneOut = ({ remote_ref, remote_id }: Update): boolean =>
    !!remote_id && remote_id === refs.ids.get(remote_ref.replace('refs/heads/', `refs/remotes/${remote}/`));
  if (tips.length === 0 || updates.every(isBorneOut)) return [...stated, ...trackedIds(refs, remote)];

  // Negotiating finds the common commits even where the remote has moved on. An older server can only list its tips.
  const offered = tips.map((id) => `--negotiation-tip=${id}`);
  const negotiated = tryGit(repository, ['fetch', '--negotiate-only', ...offered, '--', url]);
  const { stdout } = negotiated.ok ? negotiated : tryGit(repository, ['ls-remote', '--heads', '--tags', '--', url]);
  return [...stated, ...(stdout.match(/^[0-9a-f]{40,}/gm) ?? [])];
}
