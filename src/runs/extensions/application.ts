import { callHook } from '../../applications/hooks.ts';
import { recall, remember } from '../../applications/memory.ts';
import { type Notice, offer, offerUndelivered, outboxPath } from '../../applications/outbox.ts';
import { hasCode } from '../../core/errors.ts';
import type { Work } from '../decide/observe.ts';
import type { Outcome, Started } from '../records/journal.ts';
import { workflowOf } from '../records/launch.ts';
import { runFiles } from '../records/paths.ts';
import { publishStatus } from '../records/status-file.ts';
import type { Ended } from '../steps/outcome.ts';
import type { Owner } from '../watch/owner.ts';

// Where a run meets its application. Each of these does nothing for a launch that has none.

const DETAILS = {
  waiting_for_quota: 'waiting_for_quota',
  blocked: 'application_blocked',
  failed: 'application_failed',
} as const;

export function recoverTransport({ task, launch, destination }: Owner): void {
  const { application } = launch.plan;
  if (!application) return;
  callHook(application, 'recover_transport', {
    ...{ task_dir: task.dir, destination, workflow: workflowOf(launch.plan) },
    event_log_path: outboxPath(task),
    active_attempt_id: launch.attempt,
  });
  offerUndelivered({ task, application, destination });
}

export function notify({ task, launch, destination }: Owner, notice: Omit<Notice, 'workflow'>): void {
  const { application } = launch.plan;
  if (application) offer({ task, application, destination }, { ...notice, workflow: workflowOf(launch.plan) });
}

/** What the application adds to an author's command line. */
export function sessionArguments({ task, launch, destination }: Owner, { runs }: Work): string[] {
  const { application, binding, pipeline, operation = 'start' } = launch.plan;
  if (!application || pipeline) return [];
  const session = callHook(application, 'standard_session', {
    ...{ task_dir: task.dir, destination, runner: binding.pair.author_runner },
    operation: runs.some(({ kind, attempt }) => kind === 'author' && attempt === launch.attempt) ? 'resume' : operation,
    previous_state: recall(task).session_state,
  });
  if (session) remember(task, { session_state: session.state });
  return session?.command_arguments ?? [];
}

/** The application's word on an agent's run, which replaces the run's own outcome. It can only hold the task back. */
export function disposition({ task, launch, destination }: Owner, run: Started, ended: Ended): Outcome | undefined {
  const { application, operation = 'start' } = launch.plan;
  const endedByItself = !ended.outcome || ended.outcome.kind === 'agent_failed';
  if (!application || !run.agent || run.pipeline || run.kind === 'question' || !endedByItself) return undefined;
  try {
    const answer = callHook(application, 'standard_run_finished', {
      ...{ task_dir: task.dir, destination, operation, runner: run.agent.name, return_code: ended.exitCode },
      role: run.kind === 'author' ? 'author' : 'reviewer',
      log_path: runFiles(task, run.run_id).stdout,
      session_state: recall(task).session_state,
    });
    if (!answer) return undefined;
    publishStatus(task, { ...answer.metadata, state: 'running', current_step: run.title });
    return { kind: 'halted', detail: DETAILS[answer.state], message: answer.current_step };
  } catch (error) {
    if (!hasCode(error, 'application_refused')) throw error;
    return { kind: 'halted', detail: 'application_failed', message: (error as Error).message };
  }
}
