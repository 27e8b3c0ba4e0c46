import { readReceipts } from '../../completion/receipt.ts';
import { oneLine } from '../../core/text.ts';
import { changesIfStored } from '../../git/diff.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { pathText, readStatus } from '../../git/status.ts';
import { unfinishedBindings, unfinishedLaunch } from '../../runs/launch/plan.ts';
import { foldersNumbered } from '../../tasks/folders.ts';
import { locate, type Task, type TaskLocation } from '../../tasks/task.ts';
import type { Job } from '../job.ts';

type Target = Pick<Job, 'origin' | 'branch' | 'single'>;

/** Why a task that is ready cannot be worked in a private checkout for this branch. Undefined if it can. */
export function whyNotTaken(task: Task, target: Target): string | undefined {
  const { id, root, repos } = task;
  const run = `\`taskgate run ${id}\``;
  if (repos.some((dir) => findRepository(dir)?.common_dir !== target.origin.common_dir))
    return `Task ${id} works in ${repos.join(' and ')}, and a private checkout is of one repository. Use ${run}.`;
  const earlier = unfinishedLaunch(task)?.plan.isolation;
  if (earlier) {
    const mayGoOn = earlier.branch === target.branch || target.single;
    return mayGoOn ? undefined : `Task ${id} is to land on ${earlier.branch}. Continue it with ${run}.`;
  }
  if (unfinishedBindings(task).length > 0)
    return `Task ${id} was begun in your own checkout. Finish it there with ${run}.`;
  for (const blocker of task.blocked_by) {
    const paths = foldersNumbered(root, blocker).flatMap((folder) => uncommittedWork(locate(root, folder), target));
    if (paths.length > 0)
      return `Task ${id} builds on task ${blocker}, whose work is not committed, so a private checkout would lack it. Commit ${oneLine(paths.join(', '))}.`;
  }
  return undefined;
}

export function uncommittedPaths(origin: Repository): string[] {
  const { staged, modified, untracked } = readStatus(origin);
  return [...new Set([...staged.map(({ path }) => path), ...modified, ...untracked])].map(pathText);
}

/** What a task that completed in place changed, where that is still only in the user's files. */
function uncommittedWork(task: TaskLocation, { origin, branch }: Target): string[] {
  const receipt = readReceipts(task).at(-1);
  const work = receipt?.repositories.find(({ repository }) => repository === origin.worktree);
  if (!work || receipt?.landed) return [];
  const changedBy = (end: string): string[] => changesIfStored(origin, work.base, end).map(({ path }) => path);
  const committed = new Set(changedBy(`refs/heads/${branch}`));
  const dirty = new Set(uncommittedPaths(origin));
  return changedBy(work.tree).filter((path) => dirty.has(path) && !committed.has(path));
}
