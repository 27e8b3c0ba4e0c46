import { asideOf } from '../../admission/scope.ts';
import { worktreeOf } from '../../admission/standing.ts';
import { emptyTree } from '../../git/diff.ts';
import { git, tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { type Commit, commitsNamed, reachedFrom } from './commits.ts';
import { type Entry, parseRaw } from './entries.ts';
import type { Episode } from './episodes.ts';
import { asLines, describeObjects } from './objects.ts';

/** Two trees to compare. */
export type TreePair = [from: string | null, to: string | null];

/** Every version of a file that each episode's author wrote and that could be in these commits. */
export function writtenIn(repository: Repository, episodes: Episode[], commits: Commit[]): Map<Episode, Entry[]> {
  const outgoing = new Set(commits.map(({ id }) => id));
  const candidates = episodes.flatMap((episode) => versionsOf(repository, episode, commits, outgoing));
  const changes = compareTrees(
    repository,
    candidates.flatMap(({ base, tree }): TreePair[] => [
      [base.tree, tree],
      [base.head_tree, tree],
    ]),
  );

  const written = new Map(episodes.map((episode) => [episode, writtenAside(repository, episode)]));
  for (const { episode, base, tree, isCommit } of candidates) {
    const sinceHead = changes([base.head_tree, tree]) ?? [];
    // A commit also differs from the base by the user's uncommitted work, which it left out.
    const touched = new Set(sinceHead.map(({ path }) => path));
    const entries = changes([base.tree, tree])?.filter(({ path }) => !isCommit || touched.has(path)) ?? sinceHead;
    written.set(episode, [...(written.get(episode) ?? []), ...entries]);
  }
  return written;
}

/** A tree that holds an author's work, and the state to compare it with. */
type Version = { episode: Episode; base: Snapshot; tree: string; isCommit: boolean };

function versionsOf(repository: Repository, episode: Episode, commits: Commit[], outgoing: Set<string>): Version[] {
  const { hold, states, end } = episode;
  const versions = new Map<string, Version>();
  const add = (base: Snapshot, tree: string | null, isCommit: boolean): void => {
    if (!tree || tree === base.tree || tree === end?.approved || (isCommit && tree === base.head_tree)) return;
    const key = `${base.tree} ${tree}`;
    if (!isCommit || !versions.has(key)) versions.set(key, { episode, base, tree, isCommit });
  };
  for (const { base, last } of states) {
    if (!end?.approved) {
      add(base, last.tree, false);
      add(base, last.head_tree, true);
    } else if (last.head && outgoing.has(last.head)) {
      // Of approved work, only the commits of earlier rounds can hold something that was not approved.
      add(hold.base, last.head_tree, true);
    }
  }
  for (const tree of unrecorded(repository, episode, commits)) add(hold.base, tree, true);
  return [...versions.values()];
}

function writtenAside(repository: Repository, { hold, end }: Episode): Entry[] {
  const worktree = !end && worktreeOf(hold, repository);
  const ids = worktree ? asideOf(hold, worktree) : hold.aside;
  return commitsNamed(repository, ids ?? []).flatMap(({ entries }) => entries);
}

/** Compares many trees in one call. Null is the empty tree; a tree that `git gc` has dropped gives undefined. */
export function compareTrees(repository: Repository, spans: TreePair[]): (span: TreePair) => Entry[] | undefined {
  const empty = spans.flat().includes(null) ? emptyTree(repository) : '';
  const named = (span: TreePair): string[] => span.map((tree) => tree ?? empty);
  const stored = new Set(describeObjects(repository, [...new Set(spans.flatMap(named))]).map((tree) => tree?.id));
  const pairs = new Set(
    spans.map(named).flatMap((trees) => (trees.every((id) => stored.has(id)) ? trees.join(' ') : [])),
  );
  const args = ['diff-tree', '--stdin', '-r', '-z', '--no-renames', '--ignore-submodules=none'];
  const output = pairs.size > 0 ? git(repository, args, { input: asLines([...pairs]), encoding: 'latin1' }) : '';
  // Git ends each pair's heading with a line break, even under -z.
  const groups = parseRaw(output.replace(/(?<=^|\0|\n)([0-9a-f]{40,} [0-9a-f]{40,})\n/g, '$1\0'));
  const found = new Map(groups.map(({ heading, entries }) => [heading, entries]));
  return (span) => found.get(named(span).join(' '));
}

/** The trees of commits that the ledger has not seen, because their author was, or still is, at work. */
function unrecorded(repository: Repository, { hold, end }: Episode, commits: Commit[]): string[] {
  if (end?.approved || !(hold.scope || hold.leased)) return [];
  const worktree = !end && worktreeOf(hold, repository);
  const earlier = new Set(reachedFrom(hold.base.head, commits));
  const [since, until] = [Date.parse(hold.since) / 1000, end ? Date.parse(end.at) / 1000 : Number.POSITIVE_INFINITY];
  const isMeanwhile = ({ time }: Commit): boolean => time >= since && time <= until;
  if (!worktree) return commits.filter((commit) => !earlier.has(commit) && isMeanwhile(commit)).map(({ tree }) => tree);
  const args = ['log', '--format=%T', '--no-show-signature', '--ignore-missing', 'HEAD'];
  return (
    tryGit(worktree, [...args, ...(hold.base.head ? [`^${hold.base.head}`] : []), '--']).stdout.match(/\w+/g) ?? []
  );
}
