import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { count, dollars, duration } from '../../core/quantities.ts';
import { optional } from '../../core/schema.ts';
import { Bounds, type Job, type Scope } from '../../drain/job.ts';
import { pushRemote } from '../../drain/landing/push.ts';
import { followDrain } from '../../drain/report/follow.ts';
import { type DrainRecord, killedDrain, readDrain, readDrains } from '../../drain/report/record.ts';
import { forecast } from '../../drain/schedule/forecast.ts';
import { findRepository, requireRepository } from '../../git/repository.ts';
import { readProject } from '../../tasks/projects.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import { filled } from '../backlog/inputs.ts';
import { type Context, defineOperation } from '../operation.ts';
import { authoring } from '../runs/inputs.ts';
import { briefly, prepareLaunch } from '../runs/launching.ts';
import { typedOptions } from './command-line.ts';
import { branchOut, makeJob, requestOf, startDrain } from './job.ts';
import { startingNotes } from './notes.ts';
import { Drain, presentDrain } from './outputs.ts';

export const concurrency = (): z.ZodMiniInt => z.int().check(z.minimum(1), z.maximum(64));
const positive = (): z.ZodMiniInt => z.int().check(z.minimum(1));
const { repos, foreground, dry_run, ...launchOptions } = authoring;

/** Each can widen what a drain may do, so a person must give it each time. */
const GRANTS = ['--push', '--sandbox-mode', '--assurance-config'];

const Forecast = z.object({
  dry_run: z.literal(true),
  repository: z.string(),
  branch: z.string(),
  concurrency: z.number(),
  author: z.string(),
  reviewer: z.nullable(z.string()),
  checks: z.array(z.string()),
  waves: z.array(z.array(z.object({ id: z.number(), title: z.string() }))),
  held: z.array(z.object({ id: z.number(), title: z.string(), reason: z.string() })),
});

export const start = defineOperation({
  input: z.strictObject({
    repo: optional(filled(4096), 'the repository to land in (default: the current one)'),
    branch: optional(filled(), 'the branch to land on (default: the one that is checked out)'),
    concurrency: optional(concurrency(), 'how many tasks at once (default: 2)'),
    project: optional(filled(), "only this project's tasks"),
    labels: optional(z.array(filled()), 'only tasks with this label'),
    max_tasks: optional(positive(), 'start at most this many tasks'),
    max_waves: optional(positive(), 'only tasks within this many waves of the graph as it is now'),
    max_time: optional(duration(), 'a budget of agent time for the whole drain, such as 6h'),
    max_tokens: optional(count(), 'a budget of tokens for the whole drain'),
    max_cost_usd: optional(dollars(), 'a budget of money for the whole drain, as far as agents report it'),
    land: optional(z.enum(['auto', 'manual']), 'manual leaves each approved task on its branch for `land` or `reject`'),
    push: optional(z.boolean(), 'push the branch after each landing, once it passes pre-push'),
    watch: optional(z.boolean(), 'with nothing left to do, wait for more'),
    ...launchOptions,
    detach: optional(z.boolean(), 'return once it is under way'),
    dry_run: optional(z.boolean(), 'show the plan, and write nothing'),
  }),
  output: z.union([Drain, Forecast]),
  async run({ detach, dry_run, ...given }, context) {
    const say = (text: string): void => context.report?.({ kind: 'event', text });
    const { root } = requireWorkspace(context);
    const origin = given.repo
      ? requireRepository(resolve(context.cwd, given.repo))
      : (findRepository(context.cwd) ?? requireRepository(root));
    const branch = given.branch ?? branchOut(origin);
    const killed = killedDrain(readDrains(root), origin, branch);
    const kept = keptBounds(killed, given);
    if (Object.keys(kept).length > 0)
      say(`Continuing a drain that was interrupted, with its ${typedOptions(kept).join(' ')}`);
    const input = { ...given, ...kept };
    const request = requestOf(input, context.cwd);
    // What would refuse every task refuses the drain.
    const sample = prepareLaunch(
      { root },
      'run',
      { ...request, repos: [origin.worktree], follow: !detach, dry_run },
      context,
    );
    const { author_runner, reviewer_runner = null } = sample.binding.pair;
    const scope: Scope = {
      project: input.project && readProject(root, input.project).slug,
      labels: input.labels ?? [],
      ids: keptWaves(killed, input),
    };
    const { land, max_tasks, push = false, watch = false, concurrency = 2 } = input;
    const budget = { time: input.max_time, tokens: input.max_tokens, cost_usd: input.max_cost_usd };
    const author = { name: author_runner, rule: sample.runner_resolution };
    const paths = { repo: given.repo && origin.worktree, assurance_config: request.assurance_config };
    const command = ['taskgate drain', ...typedOptions({ ...input, ...paths })].join(' ');
    const bounds = Bounds.parse(input);
    const job = makeJob(
      {
        root,
        origin,
        branch,
        command,
        bounds,
        scope,
        concurrency,
        max_tasks,
        watch,
        budget,
        land,
        push,
        author,
        request,
      },
      context,
    );
    context.vet?.({ ...sample, settings: job.settings });
    const { waves, held } = forecast(job, input);
    if (input.max_waves) job.scope.ids = waves.flat().map(({ id }) => id);
    if (push) pushRemote(origin, branch);
    const plan = {
      repository: origin.worktree,
      branch,
      concurrency,
      author: author_runner,
      reviewer: reviewer_runner,
    };
    if (killed && GRANTS.some((flag) => killed.command.includes(flag) && !command.includes(flag)))
      say(`Note: ${GRANTS.join(', ')} are never inherited. The interrupted drain was: ${killed.command}`);
    for (const note of startingNotes(job, [author_runner, reviewer_runner])) say(note);
    if (dry_run) return { dry_run: true as const, ...plan, checks: sample.required_checks, waves, held };

    say(
      `Draining into ${branch} of ${origin.worktree}, ${concurrency} at a time. Author ${author_runner}, reviewer ${reviewer_runner ?? 'none'}.`,
    );
    say(`Checks: ${sample.required_checks.join('; ') || "none but the tasks' own"}`);
    return supervise(job, !detach, context);
  },
});

/** The killed drain's options that are not given anew. Without them, the rest would land unchecked or unseen. */
function keptBounds(killed: DrainRecord | undefined, given: Bounds & { watch?: boolean | undefined }): Bounds {
  // A standing drain must not live on under the bounds of one night's.
  if (!killed || (given.watch && !killed.watch)) return {};
  const kept = { ...killed.bounds };
  // A model belongs to its agent.
  if (given.runner && given.runner !== kept.runner) delete kept.model;
  if (given.reviewer_runner && given.reviewer_runner !== kept.reviewer_runner) delete kept.reviewer_model;
  return Object.fromEntries(Object.entries(kept).filter(([name]) => given[name as keyof Bounds] === undefined));
}

/** Counted afresh, the same waves would reach further by as many as have landed. */
function keptWaves(killed: DrainRecord | undefined, bounds: Bounds): number[] | undefined {
  const reach = ({ max_waves, project, labels }: Bounds): string => JSON.stringify([max_waves, project, labels]);
  return killed && reach(killed.bounds) === reach(bounds) ? killed.within_waves : undefined;
}

async function supervise(job: Job, follows: boolean, context: Context): Promise<Drain> {
  const signal = follows ? context.signal : undefined;
  const drain = await startDrain(job, context);
  try {
    await drain.underWay;
    if (follows) await followDrain(job.root, job.id, { ...briefly(context), signal, ended: drain.ended });
    if (follows && !signal?.aborted) await drain.ended;
  } finally {
    drain.leave();
  }
  const record = readDrain(job.root, job.id);
  if (!record)
    throw new TaskgateError('watcher_failed', "The drain's record is gone. See `taskgate list` for its tasks.");
  return presentDrain(job.root, record);
}
