import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import type { Context } from '../operation.ts';

// Where the backlog meets runs. The engine is loaded only for a task that has had one.

/** Called before any change to `completed`. */
export async function assertMayComplete(task: Task): Promise<void> {
  // A repository's ledger still knows of work whose records were deleted.
  if (wasLaunched(task) || task.repos.length > 0) (await import('../runs/status-changes.ts')).assertGatesPass(task);
}

/** Called after a change to `completed` or `cancelled`. Lines for the user go to `context.report`. */
export async function afterStatusChange(task: Task, context: Context): Promise<void> {
  if (!wasLaunched(task)) return;
  const { recordCancellation, recordCompletion } = await import('../runs/status-changes.ts');
  await (task.status === 'completed' ? recordCompletion : recordCancellation)(task, context);
}

/** A live run counts as a claim, and so does one that cannot be proven gone. */
export async function liveRun(task: TaskLocation): Promise<boolean> {
  return wasLaunched(task) && (await import('../../runs/report/supervision.ts')).supervisionOf(task).any !== 'dead';
}

export type Claimant = { as: string; repos: string[]; family?: string | undefined };

/** Gives a claimant the write hold, a baseline and a bound reviewer. */
export async function holdRepositories(task: Task, claimant: Claimant, context: Context): Promise<void> {
  await (await import('../runs/outside.ts')).holdForClaimant(task, claimant, context);
}

function wasLaunched({ dir }: TaskLocation): boolean {
  return existsSync(join(dir, '.runner')) || existsSync(join(dir, 'reviews'));
}
