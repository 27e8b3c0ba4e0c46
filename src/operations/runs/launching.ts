import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import type { ReviewerRefusal } from '../../review/pairing.ts';
import { adoptOldWork } from '../../runs/inherit/adopt.ts';
import { oldRepositories } from '../../runs/inherit/launch.ts';
import { assertCanDetach, type Manner, startWatcher, wakeWatcher } from '../../runs/launch/launch.ts';
import { type LaunchRequest, planLaunch } from '../../runs/launch/plan.ts';
import { assertAdmissible, assertLaunchable, assertRunnable } from '../../runs/launch/preflight.ts';
import { readJournal } from '../../runs/records/journal.ts';
import type { Goal, Plan } from '../../runs/records/launch.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { follow } from '../../runs/report/follow.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { assertIdle } from '../../runs/watch/take.ts';
import { readTask, type Task, type TaskLocation } from '../../tasks/task.ts';
import type { Context } from '../operation.ts';
import { announceRefusal, type ExtensionInput, extendPlan, offerAfterCompletion } from './extensions.ts';

export const DryRun = z.object({
  dry_run: z.literal(true),
  id: z.nullable(z.number()),
  author: z.string(),
  runner_resolution: z.string(),
  reviewer: z.nullable(z.string()),
  assurance: z.string(),
  sandbox_mode: z.string(),
  repositories: z.array(z.string()),
  checks: z.array(z.string()),
});
export const Launched = z.union([Summary, DryRun]);
export type Launched = z.output<typeof Launched>;

export type LaunchInput = Omit<LaunchRequest, 'goal' | 'root' | 'cwd' | 'env' | 'actor'> &
  ExtensionInput & {
    foreground?: boolean | undefined;
    dry_run?: boolean | undefined;
    /** Wait for the end, and tell what happens meanwhile. */
    follow?: boolean;
  };

/** The one way that `run`, `author`, `review` and `submit` start a task. */
export async function launchTask(
  location: TaskLocation,
  goal: Goal,
  input: LaunchInput,
  context: Context,
): Promise<Launched> {
  const standby = input.dry_run || input.foreground ? undefined : wakeWatcher(location, context.env);
  try {
    const task = input.dry_run ? withOldRepositories(readTask(location)) : await recovered(location, context);
    if (task.status === 'completed' && goal === 'run' && readLaunch(task)?.ending?.status === 'completed') {
      offerAfterCompletion(task, input, context);
      return summarise(task);
    }
    assertIdle(task);
    assertLaunchable(task, goal);
    const plan = await reportingOutage(task, input, context, () => prepareLaunch(task, goal, input, context));
    if (!input.dry_run) return await startAndFollow(task, plan, { ...input, standby }, context);
    assertAdmissible(task, plan);
    return describePlan(plan, task.id);
  } finally {
    standby?.dismiss();
  }
}

/** With only a root, it is for a task that does not exist yet. */
export function prepareLaunch(target: Task | { root: string }, goal: Goal, input: LaunchInput, context: Context): Plan {
  const { cwd, env, actor } = context;
  const task = 'dir' in target ? target : undefined;
  if (!input.follow && !input.foreground && !input.dry_run) assertCanDetach(env);
  const assurance_config = input.assurance_config && resolve(cwd, input.assurance_config);
  const request = { ...input, assurance_config, goal, root: target.root, cwd, env, actor };
  const plan = planLaunch(request, task);
  context.vet?.(plan);
  assertRunnable(target.root, plan);
  return extendPlan(plan, task, input, context);
}

export async function startAndFollow(
  task: Task,
  plan: Plan,
  input: Pick<LaunchInput, 'follow' | 'foreground' | 'destination'> & Pick<Manner, 'reattaching' | 'standby'>,
  context: Context,
): Promise<Summary> {
  const follows = input.follow || input.foreground;
  // Taken before the watcher starts, so that Ctrl-C is never silent about a run that goes on.
  const signal = follows ? (context.signal ?? new AbortController().signal) : undefined;
  const skip = readJournal(task).runs.length;
  const foreground = input.foreground ? signal : undefined;
  const watcher = await startWatcher(task, plan, { ...input, env: context.env, foreground });
  try {
    await watcher.underWay;
    for (const text of [...(follows ? [introduce(task, plan)] : []), ...notices(plan)])
      context.report?.({ kind: 'event', text });
    if (follows) {
      await follow(task, { ...briefly(context), skip, ended: watcher.ended, signal: foreground ? undefined : signal });
      if (foreground || !signal?.aborted) await watcher.ended;
    }
  } finally {
    watcher.leave();
  }
  return summarise(task);
}

export function briefly({ report }: Context): {
  detail: 'brief';
  say(text: string): void;
  showStatus(text: string): void;
} {
  return {
    detail: 'brief',
    say: (text) => report?.({ kind: 'event', text }),
    showStatus: (text) => report?.({ kind: 'status', text }),
  };
}

export function describePlan(plan: Plan, id: number | null): z.output<typeof DryRun> {
  const { pair, assurance_strategy, decision } = plan.binding;
  return {
    dry_run: true,
    id,
    author: pair.author_runner,
    runner_resolution: plan.runner_resolution,
    reviewer: pair.reviewer_runner ?? null,
    assurance: decision === 'exempt' ? 'read_only_lookup' : assurance_strategy,
    sandbox_mode: plan.sandbox_mode,
    repositories: plan.repositories.map(({ worktree }) => worktree),
    checks: plan.required_checks,
  };
}

/** The task, once task-agent's work is adopted and any completion that a killed watcher had begun is finished. */
export async function recovered(location: TaskLocation, { actor }: Context): Promise<Task> {
  await adoptOldWork(location);
  const task = readTask(location);
  if (!readLaunch(task)) return task;
  return (await import('../../runs/launch/settle.ts')).finishCompletion(task, actor);
}

/** A dry run adopts nothing, so it has no earlier launch to take them from. */
function withOldRepositories(task: Task): Task {
  return { ...task, repos: [...oldRepositories(task).map(({ worktree }) => worktree), ...task.repos] };
}

async function reportingOutage(task: Task, input: LaunchInput, context: Context, prepare: () => Plan): Promise<Plan> {
  try {
    return prepare();
  } catch (thrown) {
    const error = thrown as ReviewerRefusal;
    if (!error.outage || input.dry_run) throw error;
    const { fileOutage } = await import('../../review/outage.ts');
    const filed = await fileOutage(task, { defect: error.outage, detail: error.message }, context.actor);
    announceRefusal(task, input, context, error.message);
    throw new TaskgateError(error.code, `${error.message}\n${filed}`);
  }
}

function introduce({ id, title }: Task, plan: Plan): string {
  const { author, reviewer, repositories } = describePlan(plan, id);
  return `Task ${id}: ${title}\nAuthor ${author}, reviewer ${reviewer ?? 'none'}, in ${repositories.join(', ') || 'no repository'}`;
}

function notices({ settings, binding, repositories, goal }: Plan): string[] {
  const unpriced = [binding.pair.author_runner, binding.pair.reviewer_runner].filter(
    (name) => name && name !== 'claude',
  );
  return [
    settings.limits.cost_usd &&
      unpriced.length > 0 &&
      `Note: limits.cost_usd cannot count ${[...new Set(unpriced)].join(' or ')}, which reports no cost.`,
    goal !== 'review' &&
      repositories.length === 0 &&
      'Note: with no repository, the author can write only its notebook. Name one with --repo.',
  ].filter((notice) => typeof notice === 'string');
}
