import * as z from 'zod/mini';
import { hasCode } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { unfinishedLaunch } from '../../runs/launch/plan.ts';
import { assertAdmissible } from '../../runs/launch/preflight.ts';
import { resolveTask, UID } from '../../tasks/resolve.ts';
import { readTask, type Task, type TaskLocation } from '../../tasks/task.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { filled } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { assertUnextended, extensionInputs } from './extensions.ts';
import { authoring } from './inputs.ts';
import { describePlan, Launched, launchTask, prepareLaunch, recovered, startAndFollow } from './launching.ts';

export const run = defineOperation({
  input: z.strictObject({
    task: described(z.union([filled(), z.int()]), "a task's number, folder, path or uid; or the title of a new task"),
    ...authoring,
    isolate: optional(z.boolean(), 'work in a private checkout, and land the result on the current branch'),
    detach: optional(z.boolean(), 'return once it is under way'),
    ...extensionInputs,
  }),
  output: Launched,
  async run({ task: wanted, detach, isolate, ...options }, context) {
    const workspace = workspaceOrNew(context);
    const input = { ...options, follow: !detach };
    const existing = findExisting(workspace.root, String(wanted), context.cwd);
    const runIsolated = async (task: Task): Promise<Launched> =>
      (await import('../drain/single.ts')).runIsolated(task, input, context);
    if (isolate) assertUnextended(input);
    if (existing) {
      if (!isolate && !unfinishedLaunch(existing)?.plan.isolation) return launchTask(existing, 'run', input, context);
      const task = input.dry_run ? readTask(existing) : await recovered(existing, context);
      const isIsolated = unfinishedLaunch(task)?.plan.isolation || (isolate && task.status !== 'completed');
      if (isIsolated) assertUnextended(input);
      return isIsolated ? runIsolated(task) : launchTask(task, 'run', input, context);
    }

    // Everything that could refuse comes first, so that trying again leaves no trail of duplicate tasks.
    const plan = prepareLaunch(workspace, 'run', input, context);
    if (!isolate) assertAdmissible(workspace, plan);
    if (input.dry_run) return describePlan(plan, null);
    const { createTask } = await import('../../tasks/create.ts');
    const repos = plan.repositories.map(({ worktree }) => worktree);
    const task = await createTask(
      workspace,
      { title: String(wanted), checks: plan.added_checks, repos },
      context.actor,
    );
    return isolate ? runIsolated(task) : startAndFollow(task, plan, input, context);
  },
});

/** What looks like a task's name is never taken for a title, or a typing mistake would set an agent to work. */
function findExisting(root: string, wanted: string, cwd: string): TaskLocation | undefined {
  const isPhrase = /\s/.test(wanted);
  if (isPhrase && !wanted.includes('tasks/')) return undefined;
  try {
    return resolveTask({ root }, wanted, cwd);
  } catch (error) {
    const looksLikeName = !isPhrase && (/^[#\d.]|\/|^\w+(-\w+)+$/.test(wanted) || UID.test(wanted));
    if (looksLikeName || !hasCode(error, 'task_not_found')) throw error;
    return undefined;
  }
}
