import { oneLine } from '../../core/text.ts';
import type { Job } from '../../drain/job.ts';
import { currentBranch } from '../../drain/landing/worktrees.ts';
import { runningDrains } from '../../drain/report/record.ts';
import { uncommittedPaths } from '../../drain/schedule/refusal.ts';
import { ownFilesIn } from '../../workspace/measure.ts';

/** What a person should know before they walk away from a drain. */
export function startingNotes({ root, origin, branch, budget }: Job, agents: (string | null)[]): string[] {
  const isOwn = ownFilesIn(root, origin);
  const uncommitted = currentBranch(origin) === branch ? uncommittedPaths(origin).filter((path) => !isOwn(path)) : [];
  const notes = runningDrains(root).map(
    ({ id }) =>
      `drain ${id} is running here already, and this is a second one with its own options. \`taskgate drain-status -f\` only follows.`,
  );
  if (uncommitted.length > 0)
    notes.push(`tasks start from the last commit, without your changes to ${oneLine(uncommitted.join(', '), 100)}`);
  if (budget.cost_usd && agents.some((name) => name && name !== 'claude'))
    notes.push(
      'only Claude Code reports a cost, so --max-cost-usd counts nothing else. --max-tokens and --max-time do.',
    );
  return notes.map((note) => `Note: ${note}`);
}
