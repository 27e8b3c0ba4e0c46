import * as z from 'zod/mini';
import { bindApplication, locateApplication } from '../../applications/bind.ts';
import { boundSource } from '../../applications/bound.ts';
import { callHook } from '../../applications/hooks.ts';
import { offer, offerUndelivered, undelivered } from '../../applications/outbox.ts';
import { TaskgateError } from '../../core/errors.ts';
import { digest, randomId } from '../../core/ids.ts';
import { optional } from '../../core/schema.ts';
import { consentForPipeline, resolvePipeline } from '../../dev-pipeline/options.ts';
import { unfinishedLaunch } from '../../runs/launch/plan.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { type Plan, workflowOf } from '../../runs/records/launch.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import type { Task } from '../../tasks/task.ts';
import { recordConsent } from '../../workspace/consent.ts';
import { filled } from '../backlog/inputs.ts';
import type { Context } from '../operation.ts';

export const applicationInputs = {
  application: optional(filled(4096), 'a JavaScript module of hooks, as ./file.mjs:export; or `none`'),
  destination: optional(filled(4096), 'where the application delivers events; only its hash is stored'),
};

const pipelineInputs = {
  dev_pipeline_bin: optional(filled(4096), 'dev-pipeline: its executable'),
  state_dir: optional(filled(4096), "dev-pipeline: its state, under the task's dev-pipeline/ (default: core)"),
  previous_state_dir: optional(filled(4096), 'dev-pipeline: the state that a retry replaces'),
  retry_reason: optional(z.enum(['native_unavailable', 'intentional_replacement']), 'dev-pipeline: why it is retried'),
  review_packet: optional(filled(4096), 'dev-pipeline: a file for its own reviewer'),
};

export const extensionInputs = {
  ...applicationInputs,
  workflow: optional(z.enum(['standard', 'dev-pipeline']), 'what runs the author'),
  operation: optional(z.enum(['start', 'resume', 'retry']), "for dev-pipeline, or an application's session"),
  ...pipelineInputs,
};

export type ExtensionInput = z.output<z.ZodMiniObject<typeof extensionInputs>>;
type Input = ExtensionInput & { dry_run?: boolean | undefined; assurance_config?: string | undefined };

/** Adds the application and the workflow to a plan. A dry run finds them, and runs neither. */
export function extendPlan(plan: Plan, task: Task | undefined, input: Input, context: Context): Plan {
  const piped = { ...plan, operation: input.operation, pipeline: pipelineFor(plan, task, input, context) };
  const application = applicationFor(task, input, context);
  if (input.destination && !application) refuse('--destination is for an application. Add --application.');
  if (input.dry_run) return { ...piped, application };
  const { operation = 'start', destination = null } = input;
  if (operation !== 'start' && !piped.pipeline && !application?.hooks.includes('standard_session'))
    refuse(
      `--operation ${operation} needs dev-pipeline, or an application with standard_session. Without it, an author resumes its session anyway.`,
    );
  if (piped.pipeline) recordConsent(consentForPipeline(piped.pipeline));
  if (!application) return { ...piped, application };

  const { settings, binding, goal } = plan;
  const policy = callHook(application, 'launch_policy', {
    ...{ task_dir: task?.dir ?? '', destination, operation, workflow: workflowOf(piped) },
    runner: (goal === 'review' && binding.pair.reviewer_runner) || binding.pair.author_runner,
    requested_memory_limit_bytes: settings.limits.memory ?? null,
  });
  const memory = policy ? (policy.memory_limit_bytes ?? undefined) : settings.limits.memory;
  const destination_binding = destination ? digest(destination).slice(7, 19) : application.destination_binding;
  return {
    ...piped,
    application: { ...application, destination_binding },
    settings: { ...settings, limits: { ...settings.limits, memory } },
  };
}

/** Whoever started it may have walked away, and a launch that no reviewer can be found for has no watcher to tell them. */
export function announceRefusal(task: Task, input: Input, context: Context, message: string): void {
  const { destination = null, workflow = 'standard' } = input;
  const application = applicationFor(task, input, context);
  const payload = { status: 'review_unavailable', message };
  if (application)
    offer({ task, application, destination }, { event_id: randomId(), kind: 'pipeline_stopped', workflow, payload });
}

/** A completed task has no next launch, so `run` itself offers the events that were not delivered. */
export function offerAfterCompletion(task: Task, input: Input, context: Context): void {
  if (input.dry_run || undelivered(task).length === 0) return;
  const application = input.application ? applicationFor(task, input, context) : readLaunch(task)?.plan.application;
  if (!application) return;
  offerUndelivered({ task, application, destination: input.destination ?? null });
  const left = undelivered(task).map(({ kind }) => kind);
  const text = `Still not delivered: ${left.join(', ')}. \`taskgate trace ${task.id}\` says why.`;
  context.report?.({ kind: 'event', text: left.length > 0 ? text : 'The remaining events were delivered.' });
}

/** A private checkout is planned by the drain, which takes none of these. */
export function assertUnextended(input: ExtensionInput): void {
  const given = Object.keys(extensionInputs).find((field) => input[field as keyof ExtensionInput] !== undefined);
  if (given) refuse(`--${given.replaceAll('_', '-')} cannot be used in a private checkout. Drop it, or --isolate.`);
}

function applicationFor(task: Task | undefined, input: Input, { cwd }: Context): Plan['application'] {
  const last = task && unfinishedLaunch(task)?.plan;
  if (input.application === 'none') return undefined;
  if (input.application === undefined) {
    if (last?.application) boundSource(last.application);
    return last?.application;
  }
  const { runs = [], unfinished = [] } = task ? readJournal(task) : {};
  const exposure = { repositories: last?.repositories ?? [], runs: [runs, unfinished].flat() };
  const located = locateApplication(input.application, cwd, exposure);
  return input.dry_run ? located : bindApplication(located);
}

function pipelineFor(plan: Plan, task: Task | undefined, input: Input, context: Context): Plan['pipeline'] {
  if (input.workflow !== 'dev-pipeline') {
    const stray = Object.keys(pipelineInputs).find((field) => input[field as keyof Input] !== undefined);
    return stray ? refuse(`--${stray.replaceAll('_', '-')} is for --workflow dev-pipeline. Add that.`) : undefined;
  }
  if (!task) refuse('dev-pipeline keeps its state in the task. Create the task first, with `taskgate add`.');
  if (plan.repositories.length !== 1) refuse('dev-pipeline works in one repository. Name it with --repo.');
  if (!['codex', 'claude', 'cursor'].includes(plan.binding.pair.author_runner))
    refuse('dev-pipeline runs codex, claude or cursor. Choose one with --runner.');
  if (plan.sandbox_mode === 'read-only') refuse('Taskgate cannot hold dev-pipeline read-only. Drop --sandbox-mode.');
  return resolvePipeline(input, task, context);
}

function refuse(message: string): never {
  throw new TaskgateError('validation_error', message);
}
