import { shellQuote } from '../core/text.ts';
import { changesIfStored } from '../git/diff.ts';
import { ignoredIn } from '../git/ignored.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';

/**
 * A shell command that undoes a task's change and nothing else. It is safe to type late: the patch does not apply over
 * later edits, and HEAD moves back only from where the task left it.
 */
export function revertCommand(repository: Repository, base: Snapshot, last: Snapshot): string {
  const short = (id: string): string => id.slice(0, 12);
  const steps = [`cd ${shellQuote(repository.worktree)}`];
  // A patch back to it could take the user's own uncommitted work along.
  if (base.assumed)
    return `${steps[0]} && git status -s && git diff ${short(base.head ?? base.tree)} # then undo it by hand`;
  const changes = changesIfStored(repository, base.tree, last.tree);
  // A file that was ignored at first, a `.env` say, looks new once it is unignored, and may have been there all along.
  const added = changes.flatMap(({ status, path }) => (status === 'A' ? path : []));
  const spared = ignoredIn(repository, base.tree, added).map((path) => shellQuote(`:(exclude,literal)${path}`));
  if (last.tree !== base.tree && (spared.length === 0 || spared.length < changes.length)) {
    const patch = ['git diff-tree -p --binary', short(last.tree), short(base.tree), ...spared].join(' ');
    // The user's `apply.whitespace` would otherwise refuse, or alter, the very lines that are being put back.
    steps.push(`${patch} | git apply --whitespace=nowarn`);
  }
  if (last.head && last.head !== base.head) {
    steps.push(`git update-ref ${base.head ? `HEAD ${short(base.head)}` : '-d HEAD'} ${short(last.head)}`);
  }
  if (last.head !== base.head || last.staged !== base.staged) steps.push('git reset -q');
  return steps.join(' && ');
}
