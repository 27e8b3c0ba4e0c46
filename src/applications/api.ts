/**
 * Application API v1: what `--application ./file.mjs:export` names. The export is an object, a class, or a function
 * that returns the object. Every hook is optional, may be async, and is called in a fresh process.
 */
export interface Application {
  api_version: 1;
  /** Once for each launch, before anything starts. Throw to refuse it. */
  launch_policy?(request: LaunchPolicyRequest): Answer<LaunchPolicy>;
  /** Before each author of the standard workflow. */
  standard_session?(request: SessionRequest): Answer<StandardSession>;
  /** After each author or reviewer of the standard workflow that ended by itself. An answer ends the launch. */
  standard_run_finished?(request: RunFinishedRequest): Answer<RunDisposition | null | undefined>;
  /** Offered at least once. One that was not delivered is offered again at the next launch, under the same id. */
  deliver_event?(event: ApplicationEvent): Answer<Delivery>;
  /** At the start of each launch, before undelivered events are offered again. */
  recover_transport?(request: RecoveryRequest): Answer<unknown>;
  /** Once every other gate has passed. Anything listed keeps the task from completing. */
  completion_problems?(request: CompletionRequest): Answer<string[]>;
  /** Required evidence that `prepare_completion` records in verification.md, and that the author is not held to. */
  completion_preparation_evidence_ids?: string[];
  /** Once every gate but that evidence has passed. */
  prepare_completion?(request: PreparationRequest): Answer<Delivery>;
}

export type Answer<T> = T | Promise<T>;
export type Workflow = 'standard' | 'dev-pipeline';
export type LaunchOperation = 'start' | 'resume' | 'retry';

/** Stored in the task. No key, at any depth, may contain `token`, `secret`, `password` or `destination`. */
export type ApplicationState = Record<string, unknown>;

type OfTask = {
  task_dir: string;
  /** As given to this launch with `--destination`. It is never stored. */
  destination: string | null;
};

export type LaunchPolicyRequest = OfTask & {
  runner: string;
  workflow: Workflow;
  operation: LaunchOperation;
  requested_memory_limit_bytes: number | null;
};
export type LaunchPolicy = { memory_limit_bytes: number | null };

export type SessionRequest = OfTask & { runner: string; operation: LaunchOperation; previous_state: ApplicationState };
export type StandardSession = { command_arguments?: string[]; state?: ApplicationState };

export type RunFinishedRequest = OfTask & {
  runner: string;
  role: 'author' | 'reviewer';
  operation: LaunchOperation;
  return_code: number | null;
  log_path: string;
  session_state: ApplicationState;
};
export type RunDisposition = {
  state: 'waiting_for_quota' | 'blocked' | 'failed';
  current_step: string;
  /** Merged into status.json. */
  metadata?: ApplicationState;
};

export type ApplicationEvent = OfTask & {
  event_id: string;
  /** One of these, or the kind of a dev-pipeline event. */
  kind:
    | 'attempt_started'
    | 'review_started'
    | 'review_rework_required'
    | 'task_completed'
    | 'pipeline_stopped'
    | (string & {});
  workflow: Workflow;
  payload: { message: string; status?: string; event?: Record<string, unknown>; artifact_paths?: string[] };
};
export type Delivery = { delivered: boolean; detail?: string };

export type RecoveryRequest = OfTask & { workflow: Workflow; event_log_path: string; active_attempt_id: string };
export type CompletionRequest = OfTask & { workflow: Workflow };
export type PreparationRequest = OfTask & { workflow: Workflow; event_id: string; evidence_ids: string[] };
