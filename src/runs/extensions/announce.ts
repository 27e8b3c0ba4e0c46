import { describeRound } from '../../review/findings-file.ts';
import type { Outage } from '../../review/outage.ts';
import { readRounds } from '../../review/rounds.ts';
import type { Outcome, Run, Started } from '../records/journal.ts';
import type { Ending } from '../records/launch.ts';
import type { Owner } from '../watch/owner.ts';
import { notify } from './application.ts';

// The events of the engine's own loop, as an application hears them.

export function announceStart(owner: Owner, { kind, run_id, title, pipeline }: Started): void {
  if (pipeline || (kind !== 'author' && kind !== 'review')) return;
  const payload = { status: 'running', message: title };
  notify(owner, {
    event_id: `${run_id}:started`,
    kind: kind === 'author' ? 'attempt_started' : 'review_started',
    payload,
  });
}

export function announceOutcome(owner: Owner, { run_id }: Started, outcome: Outcome): void {
  if (!owner.launch.plan.application || outcome.kind !== 'reviewed') return;
  const round = readRounds(owner.task).at(-1);
  if (round?.decision !== 'rework') return;
  const payload = { status: 'running', message: describeRound(round) };
  notify(owner, { event_id: `${run_id}:rework`, kind: 'review_rework_required', payload });
}

export function announceEnding(owner: Owner, { status, detail, message }: Ending, receiptId: string | undefined): void {
  const kind = status === 'completed' ? 'task_completed' : 'pipeline_stopped';
  notify(owner, {
    event_id: `${receiptId ?? owner.launch.id}:ended`,
    kind,
    payload: { status: detail ?? status, message },
  });
}

/** The defect, if the launch ends because no review could be had. A spent quota or budget is none. */
export function outageBehind({ detail, message }: Ending, last: Run | undefined): Outage | undefined {
  if (detail === 'review_unavailable') return { defect: message, detail: message };
  if (last?.kind !== 'review' || last.outcome.kind !== 'agent_failed') return undefined;
  const trouble = { login_required: 'is not logged in', sandbox_unavailable: 'has no sandbox', agent_failed: 'fails' };
  const found = Object.entries(trouble).find(([reason]) => reason === detail);
  return found && { defect: `${last.agent?.name} ${found[1]}`, detail: message };
}
