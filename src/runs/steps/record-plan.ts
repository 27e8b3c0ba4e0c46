import { ensureContractFile } from '../../completion/contract.ts';
import { bind, readBindings, sameTerms } from '../../review/binding.ts';
import { readRounds } from '../../review/rounds.ts';
import { enterPhase } from '../../tasks/phases.ts';
import { trace } from '../../tasks/trace.ts';
import { updateTask } from '../../tasks/update.ts';
import type { Owner } from '../watch/owner.ts';

/** Writes into the task what the launch decided about it. */
export async function recordPlan(owner: Owner): Promise<void> {
  const { plan } = owner.launch;
  ensureContractFile(owner.task);
  owner.task = await updateTask(owner.task, plan.actor, ({ status, checks }) => ({
    checks: [...new Set([...checks, ...plan.added_checks])],
    repos: (plan.isolation ? [plan.isolation.origin] : plan.repositories).map(({ worktree }) => worktree),
    ...(status !== 'cancelled' && { status: 'in_progress', status_detail: null }),
  }));
  if (!plan.outside_author) return;
  const { task } = owner;
  const { author_runner, reviewer_runner } = plan.binding.pair;
  if (!sameTerms(readBindings(task).at(-1), plan.binding)) {
    bind(task, plan.binding);
    trace(task, `${author_runner} is the author, outside Taskgate. The reviewer is ${reviewer_runner ?? 'nobody'}.`);
  }
  enterPhase(task, readRounds(task).length > 0 ? 'rework' : 'implementation', { runner: author_runner });
}
