import { oneLine } from '../../core/text.ts';
import { tryGit } from '../../git/git.ts';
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

  const inTheWay = [...stderr.matchAll(/^\t(.+)$/gm)].map(([, path]) => path);
  const reason =
    inTheWay.length > 0
      ? `Your uncommitted work in ${user?.worktree.worktree} is in the way: ${oneLine(inTheWay.join(', '))}. Commit it or move it aside.`
      : `Git would not move ${branch}: ${oneLine(stderr, 400)}`;
  return { kind: 'obstructed', reason };
}
