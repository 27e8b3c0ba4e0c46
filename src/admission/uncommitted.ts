import { changesIfStored, emptyTree } from '../git/diff.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';

/** The files that held the user's uncommitted work at `base`, and that `tree` changes. */
export function overwritten(repository: Repository, base: Snapshot, tree: string): string[] {
  if (base.tree === base.head_tree || base.tree === tree) return [];
  const uncommitted = differingFromCommit(repository, base, base.tree);
  return changesIfStored(repository, base.tree, tree).flatMap(({ path }) => (uncommitted.has(path) ? path : []));
}

/** Those of them that are back at their last commit, as after `git stash`, `git reset --hard` or `git clean`. */
export function discarded(repository: Repository, base: Snapshot, tree: string): string[] {
  const paths = overwritten(repository, base, tree);
  if (paths.length === 0) return [];
  const kept = differingFromCommit(repository, base, tree);
  return paths.filter((path) => !kept.has(path));
}

function differingFromCommit(repository: Repository, { head_tree }: Snapshot, tree: string): Set<string> {
  return new Set(changesIfStored(repository, head_tree ?? emptyTree(repository), tree).map(({ path }) => path));
}
