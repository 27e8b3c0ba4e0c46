import type { Failure } from '../../agents/agent.ts';
import { type BlockReason, blocked } from '../records/launch.ts';
import type { Facts, PastRun, Step } from './facts.ts';

const MAX_TRANSIENT_RETRIES = 6;
const LONGEST_BACKOFF_MS = 3_600_000;
/** Two clocks never quite agree, and asking a moment early would be refused again. */
const RESET_MARGIN_MS = 1000;

const FATAL: Partial<Record<Failure['kind'], BlockReason>> = {
  login: 'login_required',
  sandbox: 'sandbox_unavailable',
  budget: 'budget_spent',
  error: 'agent_failed',
};

/** What the last run's trouble calls for. Undefined means carry on, which takes an unfinished step again. */
export function afterSetback(facts: Facts): Step | undefined {
  const last = facts.attempt.at(-1);
  if (!last) return undefined;
  const { outcome } = last;
  switch (outcome.kind) {
    case 'halted':
      return { kind: 'end', ending: blocked(outcome.detail, outcome.message) };
    case 'unusable_verdict': {
      const asked = unbroken(facts.attempt, (run) => run.kind === 'review' && run.outcome.kind !== 'reviewed');
      if (asked.filter((run) => run.outcome.kind === 'unusable_verdict').length < 2) return undefined;
      return {
        kind: 'end',
        ending: blocked('no_verdict', `The reviewer twice gave no usable verdict. ${outcome.problem}`),
      };
    }
    case 'agent_failed':
      return afterFailure(outcome.failure, last.finished_ms, facts);
    case 'answered':
    case 'authored':
    case 'checked':
    case 'reviewed':
    case 'interrupted':
      return undefined;
  }
}

function afterFailure(failure: Failure, failedAt: number, { attempt, limits, now }: Facts): Step | undefined {
  const times = unbroken(
    attempt,
    ({ outcome }) => outcome.kind === 'agent_failed' && outcome.failure.kind === failure.kind,
  ).length;
  const gaveUp = times > (failure.kind === 'session_lost' ? 1 : MAX_TRANSIENT_RETRIES) && failure.kind !== 'quota';
  const detail = FATAL[failure.kind] ?? (gaveUp && 'agent_failed');
  if (detail) return { kind: 'end', ending: blocked(detail, failure.message) };
  if (failure.kind === 'session_lost') return undefined;

  const backoff = Math.min(limits.retry_delay * 1000 * 2 ** (times - 1), LONGEST_BACKOFF_MS);
  const reset = (failure.resets_at ?? 0) * 1000;
  const until = reset > failedAt ? reset + RESET_MARGIN_MS : failedAt + backoff;
  return now < until ? { kind: 'wait', until, cause: failure.kind === 'quota' ? 'quota' : 'retry' } : undefined;
}

/** The latest runs, for as far back as each is alike. */
function unbroken(runs: PastRun[], isAlike: (run: PastRun) => boolean): PastRun[] {
  return runs.slice(runs.findLastIndex((run) => !isAlike(run)) + 1);
}
