import { tryGit } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';

/** A hold's two trees. Uncommitted work is in no commit, and the review and the revert both need it. */
export type Span = { base: Snapshot; last: Snapshot };

/** Refs keep `git gc` from dropping them. */
export function pin(repository: Repository, span: Span): void {
  const { base, last } = span;
  if (base.tree !== base.head_tree) tryGit(repository, ['update-ref', refOf('base', span), base.tree]);
  if (last.tree !== base.tree) tryGit(repository, ['update-ref', refOf('last', span), last.tree]);
}

export function unpin(repository: Repository, span: Span): void {
  const input = `delete ${refOf('base', span)}\ndelete ${refOf('last', span)}\n`;
  tryGit(repository, ['update-ref', '--stdin'], { input });
}

function refOf(end: keyof Span, { base }: Span): string {
  return `refs/taskgate/${end}/${base.tree}`;
}
