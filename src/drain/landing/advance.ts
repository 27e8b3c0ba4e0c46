import { oneLine } from '../../core/text.ts';
import { changesBetween } from '../../git/diff.ts';
import { git, tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { isAncestor, tipOf, tryGitAside } from '../git.ts';
import { worktreeUsing } from './worktrees.ts';

export type Advance = { kind: 'landed' } | { kind: 'overtaken' } | { kind: 'obstructed'; reason: string };

/**
 * Moves the branch from `tip` to its child `commit`, with the files of whichever checkout has it out. Git refuses to
 * touch a file that holds staged, unstaged, untracked or ignored work, and then changes nothing at all.
 */
export async function advanceBranch(origin: Repository, branch: string, tip: string, commit: string): Promise<Advance> {
  const user = worktreeUsing(origin, branch);
  if (user?.busyWith)
    return { kind: 'obstructed', reason: `A ${user.busyWith} is in progress in ${user.worktree.worktree}.` };
  if (tipOf(origin, branch).head !== tip) return { kind: 'overtaken' };
  const deleted = user ? wouldRestore(user.worktree, tip, commit) : [];
  if (deleted.length > 0) return inTheWay(user?.worktree ?? origin, deleted);

  const fastForward = [
    'merge',
    '-q',
    '--ff-only',
    '--no-squash',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-verify-signatures',
    commit,
  ];
  const { stderr } = user
    ? await tryGitAside(user.worktree, ['-c', 'submodule.recurse=false', ...fastForward])
    : tryGit(origin, ['update-ref', '-m', 'taskgate: land', `refs/heads/${branch}`, commit, tip]);
  const now = tipOf(origin, branch).head;
  if (now === commit || isAncestor(origin, commit, now)) return { kind: 'landed' };
  if (now !== tip) return { kind: 'overtaken' };

  const refused = stderr.match(/(?<=^\t).+$/gm);
  if (user && refused) return inTheWay(user.worktree, refused);
  return { kind: 'obstructed', reason: `Git would not move ${branch}: ${oneLine(stderr, 400)}` };
}

/** An unstaged deletion is the one kind of uncommitted work that git overwrites without a word. */
function wouldRestore(worktree: Repository, tip: string, commit: string): string[] {
  const deleted = new Set(git(worktree, ['ls-files', '--deleted', '-z']).split('\0').filter(Boolean));
  if (deleted.size === 0) return [];
  return changesBetween(worktree, tip, commit).flatMap(({ status, path }) =>
    status !== 'D' && deleted.has(path) ? path : [],
  );
}

function inTheWay({ worktree }: Repository, paths: string[]): Advance {
  const reason = `Your uncommitted work in ${worktree} is in the way: ${oneLine(paths.join(', '))}. Commit it or move it aside.`;
  return { kind: 'obstructed', reason };
}
