import { TaskgateError } from '../core/errors.ts';
import { findRepository } from '../git/repository.ts';
import { planLaunch, unfinishedLaunch } from '../runs/launch/plan.ts';
import { assertLaunchable, assertRunnable } from '../runs/launch/preflight.ts';
import type { Plan } from '../runs/records/launch.ts';
import type { Task } from '../tasks/task.ts';
import { checkoutFor, isPrivateCheckout } from './checkout/place.ts';
import type { Job } from './job.ts';
import { whyNotTaken } from './schedule/refusal.ts';

/** The launch of one task in a private checkout, or a refusal that says why it is not this drain's to take. */
export function planIsolated(task: Task, job: Job): Plan {
  const last = unfinishedLaunch(task);
  const earlier = last?.plan.isolation;
  assertLaunchable(task, 'run');
  const refusal = whyNotTaken(task, job);
  if (refusal) throw new TaskgateError('not_launchable', refusal);
  const { origin, branch, root, actor, settings, author } = job;
  // A checkout is tied to the place of the original. If that has moved, the work comes back from its branch.
  const standing = earlier?.origin.common_dir === origin.common_dir ? last?.plan.repositories[0] : undefined;
  if (standing && !isPrivateCheckout(standing)) {
    throw new TaskgateError(
      'not_launchable',
      `The record of task ${task.id} puts its checkout at ${standing.worktree}, outside this state directory. Check XDG_STATE_HOME, and ${task.dir}/.runner/runner.json.`,
    );
  }
  const isolation = {
    origin,
    branch,
    land: job.land ?? earlier?.land ?? 'auto',
    permit: job.single?.permit ?? earlier?.permit,
  };
  const request = {
    ...job.request,
    goal: 'run' as const,
    root,
    cwd: root,
    actor,
    settings,
    env: { ...process.env, ...(author && { TASK_AGENT_CHILD_RUNNER: author.name }) },
  };
  const plan = planLaunch(
    { ...request, isolated: { isolation, checkout: standing ?? checkoutFor(task, origin) } },
    task,
  );
  assertRunnable(root, plan);
  return author && plan.runner_resolution === 'env_override' ? { ...plan, runner_resolution: author.rule } : plan;
}

export function isForAnotherRepository(task: Task, { origin }: Pick<Job, 'origin'>): boolean {
  return task.repos.length > 0 && !task.repos.some((dir) => findRepository(dir)?.common_dir === origin.common_dir);
}
