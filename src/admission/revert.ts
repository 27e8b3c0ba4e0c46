import { shellQuote } from '../core/text.ts';
import { tryGit } from '../git/git.ts';
import { unignoredBetween } from '../git/ignored.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';

/**
 * A shell command that undoes a task's change and nothing else. It is safe to type late: the patch does not apply over
 * later edits, and HEAD moves back only from where the task left it.
 */
export function revertCommand(repository: Repository, base: Snapshot, last: Snapshot): string {
  const short = (id: string): string => id.slice(0, 12);
  const steps = [`cd ${shellQuote(repository.worktree)}`];
  if (last.tree !== base.tree) {
    const spared = unignoredBetween(repository, base.tree, last.tree).map((path) =>
      shellQuote(`:(exclude,literal)${path}`),
    );
    const patch = ['git diff-tree -p --binary', short(last.tree), short(base.tree), ...spared].join(' ');
    // The user's `apply.whitespace` would otherwise refuse, or alter, the very lines that are being put back.
    steps.push(`${patch} | git apply --whitespace=nowarn${spared.length > 0 ? ' --allow-empty' : ''}`);
  }
  if (last.head && last.head !== base.head) {
    steps.push(`git update-ref ${base.head ? `HEAD ${short(base.head)}` : '-d HEAD'} ${short(last.head)}`);
  }
  if (last.head !== base.head || last.staged !== base.staged) steps.push('git reset -q');
  return steps.join(' && ');
}

/** The user's uncommitted work, as the author found it, is in no commit. A ref keeps `git gc` from dropping it. */
export function pinBase(repository: Repository, base: Snapshot): void {
  if (base.tree !== base.head_tree) tryGit(repository, ['update-ref', baseRef(base), base.tree]);
}

export function unpinBase(repository: Repository, base: Snapshot): void {
  if (base.tree !== base.head_tree) tryGit(repository, ['update-ref', '-d', baseRef(base), base.tree]);
}

const baseRef = ({ tree }: Snapshot): string => `refs/taskgate/base/${tree}`;
