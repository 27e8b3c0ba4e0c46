import * as z from 'zod/mini';
import type { Workflow } from '../../applications/api.ts';
import { BoundApplication } from '../../applications/bound.ts';
import { Pipeline } from '../../dev-pipeline/options.ts';
import { Change } from '../../git/diff.ts';
import { Repository } from '../../git/repository.ts';
import { Snapshot } from '../../git/snapshot.ts';
import { ProcessIdentity } from '../../process/identity.ts';
import { Binding } from '../../review/binding.ts';
import { Scrutiny } from '../../review/scrutiny.ts';
import type { Settings } from '../../workspace/settings.ts';
import { Isolation, Landing } from './isolation.ts';

export const SandboxMode = z.enum(['read-only', 'workspace-write', 'danger-full-access']);
export type SandboxMode = z.output<typeof SandboxMode>;

/** `run` goes on to the end. `author` and `review` take that one step, and then wait for the next command.
 * `consult` only asks an agent a question. */
export const Goal = z.enum(['run', 'author', 'review', 'consult']);
export type Goal = z.output<typeof Goal>;

/** Parsed when taskgate.yaml was read. */
export const FixedSettings = z.custom<Settings>((value) => typeof value === 'object' && value !== null);

/** Everything that was decided before a launch. It is fixed from then on, so nothing that an agent writes can alter it. */
export const Plan = z.lazy(() =>
  z.object({
    goal: Goal,
    actor: z.string(),
    repositories: z.array(Repository),
    isolation: z.optional(Isolation),
    sandbox_mode: SandboxMode,
    binding: Binding,
    runner_resolution: z.string(),
    models: z.object({ author: z.optional(z.string()), reviewer: z.optional(z.string()) }),
    /** The author is a person or agent that the engine did not start. `base` is the commit that it began from. */
    outside_author: z.optional(z.object({ base: z.optional(z.string()) })),
    /** Checks given on the command line, which become the task's own. */
    added_checks: z.array(z.string()),
    required_checks: z.array(z.string()),
    scrutiny: z.optional(Scrutiny),
    application: z.optional(BoundApplication),
    /** dev-pipeline starts the author. */
    pipeline: z.optional(Pipeline),
    /** For dev-pipeline, or for the application's session. */
    operation: z.optional(z.enum(['start', 'resume', 'retry'])),
    settings: FixedSettings,
  }),
);
export type Plan = z.output<typeof Plan>;

/** Why a task needs someone. The first three only wait for the next command. */
export const BlockReason = z.enum([
  'awaiting_review',
  'rework_required',
  'awaiting_landing',
  'setup_failed',
  'gates_failed',
  'no_progress',
  'no_verdict',
  'stalled',
  'budget_spent',
  'memory_limit',
  'review_limit',
  'stopped',
  'interrupted',
  'login_required',
  'agent_failed',
  'sandbox_unavailable',
  'candidate_changed',
  'contract_changed',
  'processes_survived',
  'waiting_for_quota',
  'needs_decision',
  'review_unavailable',
  'application_blocked',
  'application_failed',
  'engine_error',
]);
export type BlockReason = z.output<typeof BlockReason>;

/** Why a run is ended from outside. */
export type Halt = { detail: BlockReason; message: string };

export const Ending = z.object({
  status: z.enum(['completed', 'blocked', 'cancelled']),
  detail: z.nullable(BlockReason),
  message: z.string(),
});
export type Ending = z.output<typeof Ending>;

/** What the watcher outlives: its terminal, its caller's service, or nothing. */
export const Boundary = z.lazy(() =>
  z.object({
    mode: z.enum(['systemd_scope', 'process_session', 'foreground_process']),
    durability: z.enum(['independent_cgroup', 'caller_cgroup', 'caller_owned']),
    unit: z.optional(z.string()),
    reason: z.optional(z.string()),
    /** The process has other work than this task, so `stop` may ask it and must not kill it. */
    shared: z.optional(z.boolean()),
  }),
);
export type Boundary = z.output<typeof Boundary>;

/** One process's term as the owner of a task's run. */
export const Launch = z.lazy(() =>
  z.object({
    id: z.string(),
    watcher: ProcessIdentity,
    boundary: Boundary,
    plan: Plan,
    /** What the first author was given, for each repository. */
    bases: z.array(Snapshot),
    /** Setbacks and lack of progress are counted within an attempt. Each command from a person begins a new one. */
    attempt: z.string(),
    /** Budgets are counted within an allowance. It is renewed only by continuing a task whose budget was spent. */
    allowance: z.string(),
    /** The receipt of an earlier completion, if the task was reopened. */
    after_receipt: z.nullable(z.string()),
    landing: z.optional(Landing),
    ending: z.optional(z.extend(Ending, { files_changed: z.number(), changes: z.array(Change) })),
  }),
);
export type Launch = z.output<typeof Launch>;

export function blocked(detail: BlockReason, message: string): Ending {
  return { status: 'blocked', detail, message };
}

export function awaitsCommand({ detail }: Ending): boolean {
  return detail === 'awaiting_review' || detail === 'rework_required' || detail === 'awaiting_landing';
}

export function writes({ sandbox_mode }: Plan): boolean {
  return sandbox_mode !== 'read-only';
}

/** A private checkout has one writer by construction, so only work in place needs the ledger. */
export function takesHolds(plan: Plan): boolean {
  return writes(plan) && !plan.isolation;
}

/** The launch whose work is still to be finished, if there is one. */
export function ifUnfinished(launch: Launch | undefined): Launch | undefined {
  return launch?.ending?.status === 'completed' || launch?.plan.goal === 'consult' ? undefined : launch;
}

export function workflowOf(plan: Plan): Workflow {
  return plan.pipeline ? 'dev-pipeline' : 'standard';
}
