import type { Phase } from '../tasks/phases.ts';

/** How a run ends if this is its last event. `finished` is only the owner's word: the gates still decide. */
export type Close = 'finished' | 'failed' | 'quota' | 'needs_decision' | 'review_unavailable';

type Meaning = {
  /** `implementation` stays `rework` once that has begun. */
  phase?: Phase;
  close?: Close;
  /** It is offered to the application. */
  notifies?: true;
  /** It may carry a new run id. */
  opensRun?: true;
};

const notifies = true;
const opensRun = true;

export const KINDS: Record<string, Meaning> = {
  attempt_started: { phase: 'implementation', notifies },
  checkpoint_completed: { phase: 'implementation', notifies },
  increment_completed: { phase: 'implementation', notifies },
  increment_ready_for_review: { phase: 'review', notifies },
  assurance_pending: { phase: 'review' },
  assurance_bound: { phase: 'review' },
  review_process_started: { phase: 'review' },
  review_session_discovered: { phase: 'review' },
  review_started: { phase: 'review', notifies, opensRun },
  review_approved: { phase: 'review' },
  review_rework_required: { phase: 'rework', notifies },
  review_waiting: { phase: 'blocked', close: 'review_unavailable', notifies },
  review_refused: { phase: 'blocked', close: 'review_unavailable', notifies },
  live_acceptance_waiting: { phase: 'live_acceptance', opensRun },
  live_acceptance_completed: { phase: 'live_acceptance', opensRun },
  run_waiting_for_quota: { close: 'quota', notifies },
  blocked_on_user_decision: { phase: 'blocked', close: 'needs_decision', notifies, opensRun },
  attempt_failed: { phase: 'failed', close: 'failed', notifies },
  attempt_completed: { close: 'finished', notifies },
  run_started: { opensRun },
  rework_started: { opensRun },
  process_started: {},
  native_session_discovered: {},
  native_resume_unavailable: {},
  run_failed: {},
  run_completed: {},
};

/** An event in a line for people. */
export function describeEvent({ kind, payload }: { kind: string; payload: Record<string, unknown> }): string {
  const options = Array.isArray(payload.options) ? payload.options.map((option) => option?.label).join(' / ') : '';
  const told = [payload.question, options, payload.reason, payload.checkpoint, payload.increment, payload.next_step];
  return [`dev-pipeline: ${kind}`, ...told.filter((text) => text && typeof text === 'string')].join('. ');
}
