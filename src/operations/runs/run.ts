import * as z from 'zod/mini';
import { hasCode } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { assertAdmissible } from '../../runs/launch/preflight.ts';
import { resolveTask, UID } from '../../tasks/resolve.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { filled } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { authoring } from './inputs.ts';
import { describePlan, Launched, launchTask, prepareLaunch, startAndFollow } from './launching.ts';

export const run = defineOperation({
  input: z.strictObject({
    task: described(z.union([filled(), z.int()]), "a task's number, folder, path or uid; or the title of a new task"),
    ...authoring,
    detach: optional(z.boolean(), 'return once it is under way'),
  }),
  output: Launched,
  async run({ task: wanted, detach, ...options }, context) {
    const workspace = workspaceOrNew(context);
    const input = { ...options, follow: !detach };
    const existing = findExisting(workspace.root, String(wanted), context.cwd);
    if (existing) return launchTask(existing, 'run', input, context);

    // Everything that could refuse comes first, so that trying again leaves no trail of duplicate tasks.
    const plan = prepareLaunch(workspace, 'run', input, context);
    assertAdmissible(workspace, plan);
    if (input.dry_run) return describePlan(plan, null);
    const { createTask } = await import('../../tasks/create.ts');
    const repos = plan.repositories.map(({ worktree }) => worktree);
    const task = await createTask(
      workspace,
      { title: String(wanted), checks: plan.added_checks, repos },
      context.actor,
    );
    return startAndFollow(task, plan, input, context);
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
