import { hasObject } from '../../git/diff.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { type Entry, parseRaw } from './entries.ts';
import { asLines } from './objects.ts';

export type Commit = {
  id: string;
  tree: string;
  /** Seconds since the epoch. */
  time: number;
  parents: string[];
  /** The author and the committer, then the message. */
  text: string;
  /** Of a merge, only the paths that differ from every parent. */
  entries: Entry[];
};

/** Each of these undoes a setting that would hide or garble something. */
const AS_STORED = [
  ...['--root', '--no-renames', '--no-relative', '--no-abbrev', '--no-color', '--no-show-signature', '--no-notes'],
  ...['--no-ext-diff', '--no-textconv', '--ignore-submodules=none', '--encoding=UTF-8'],
];

/** The commits that `tips` reach and `published` do not, oldest first. A published commit that we lack is passed over. */
export function outgoingCommits(repository: Repository, tips: string[], published: string[]): Commit[] {
  return tips.length > 0 ? logOf(repository, [...tips, ...published.map((id) => `^${id}`)], '--topo-order') : [];
}

/** Those of these very commits that are still stored. */
export function commitsNamed(repository: Repository, ids: string[]): Commit[] {
  const stored = ids.filter((id) => hasObject(repository, id));
  return stored.length > 0 ? logOf(repository, stored, '--no-walk') : [];
}

function logOf(repository: Repository, revisions: string[], walk: string): Commit[] {
  const format = '--format=%H %T %ct %P%n%an <%ae>, %cn <%ce>%n%B';
  const args = ['log', '--raw', '-c', '-z', walk, '--reverse', format, ...AS_STORED];
  const input = asLines(revisions);
  const output = git(repository, [...args, '--ignore-missing', '--stdin'], { input, encoding: 'latin1' });
  return parseRaw(output).map(({ heading, entries }) => {
    const end = heading.indexOf('\n');
    const [id = '', tree = '', time, ...parents] = heading.slice(0, end).trim().split(' ');
    return { id, tree, time: Number(time), parents, text: heading.slice(end + 1), entries };
  });
}

/** Those of `commits`, oldest first, that are `tip` or its ancestors. */
export function reachedFrom(tip: string | null, commits: Commit[]): Commit[] {
  const reached = new Set([tip]);
  for (const { id, parents } of commits.toReversed()) {
    if (reached.has(id)) for (const parent of parents) reached.add(parent);
  }
  return commits.filter(({ id }) => reached.has(id));
}

export const short = (id: string): string => id.slice(0, 10);
