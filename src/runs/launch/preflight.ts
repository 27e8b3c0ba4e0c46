import { refusal } from '../../admission/blockers.ts';
import { TaskgateError } from '../../core/errors.ts';
import { needsReviewer, sameFamily } from '../../review/binding.ts';
import { reviewerRefusal } from '../../review/pairing.ts';
import { confineProblem } from '../../sandbox/confine.ts';
import { liveClaim } from '../../tasks/claims.ts';
import { foldersNumbered } from '../../tasks/folders.ts';
import { unmetBlockers } from '../../tasks/graph.ts';
import { describeBlockers, lookupOnDisk } from '../../tasks/ready.ts';
import { locate, type Task, type TaskLocation } from '../../tasks/task.ts';
import { allBlockers } from '../inherit/blockers.ts';
import { guidanceFor } from '../prompts/guidance.ts';
import { type Goal, type Plan, takesHolds } from '../records/launch.ts';
import { agentFor, isConfined } from '../steps/prepare.ts';
import { unfinishedBindings, unfinishedLaunch } from './plan.ts';

/** Refuses a task that is finished, waiting on another, or being worked on by someone who claimed it. */
export function assertLaunchable(task: Task, goal: Goal): void {
  const { id, status } = task;
  // `completed` with unfinished work behind it was typed by hand, and does not end that work.
  if (status === 'cancelled' || (status === 'completed' && unfinishedBindings(task).length === 0)) {
    throw new TaskgateError(
      'not_launchable',
      `Task ${id} is ${status}. Reopen it with \`taskgate set-status ${id} planned\`.`,
    );
  }
  if (goal === 'review') return;
  const claim = liveClaim(task, task.claimed_by);
  if (claim) {
    const message = `Task ${id} is claimed by ${claim.by} until ${claim.expires_at}. Free it with \`taskgate release ${id}\`.`;
    throw new TaskgateError('already_claimed', message);
  }
  const blockers = unmetBlockers(task, lookupOnDisk(task.root));
  if (blockers.length > 0) throw new TaskgateError('not_ready', `${describeBlockers(id, blockers)} Run those first.`);
  const unearned = task.blocked_by
    .flatMap((other) => foldersNumbered(task.root, other))
    .map((folder) => locate(task.root, folder))
    .find(hasUnfinishedWork);
  if (unearned) {
    const message = `Task ${id} waits on ${unearned.id}, which says completed and has not passed its gates. Finish it with \`taskgate run ${unearned.id}\`.`;
    throw new TaskgateError('not_ready', message);
  }
}

function hasUnfinishedWork(task: TaskLocation): boolean {
  return !!unfinishedLaunch(task) && unfinishedBindings(task).length > 0;
}

/** Finds out now, before any work is spent, whatever would stop a later step from starting. */
export function assertRunnable(root: string, plan: Plan): void {
  const roles = (['author', 'reviewer'] as const).filter((role) =>
    role === 'author' ? plan.goal !== 'review' : needsReviewer(plan.binding),
  );
  for (const role of roles) {
    const agent = agentFor(role, plan);
    const missing = agent.missing();
    if (missing)
      throw reviewerRefusal(
        `The bound ${role} ${agent.name} is not available. ${missing}`,
        role === 'reviewer' ? `${agent.name} is not installed` : undefined,
      );
    if (!sameFamily(agent.family, plan.binding.pair[`${role}_family`])) {
      throw new TaskgateError(
        'reviewer_unavailable',
        `${agent.name} is no longer of the family that it was bound as. Restore it in taskgate.yaml.`,
      );
    }
    refuseIf(isConfined(agent, role, plan) && agent.sandboxProblem());
    guidanceFor(role, root, plan.settings);
  }
  refuseIf(plan.settings.sandbox === 'required' && plan.required_checks.length > 0 && confineProblem());
}

/** A look ahead only. The ledger's append is what decides. */
export function assertAdmissible(applicant: Task | { root: string }, plan: Plan): void {
  const blockers = takesHolds(plan)
    ? plan.repositories.flatMap((repository) => allBlockers(applicant, repository))
    : [];
  if (blockers.length > 0) throw refusal(blockers);
}

function refuseIf(problem: string | false | undefined): void {
  if (problem) throw new TaskgateError('sandbox_unavailable', problem);
}
