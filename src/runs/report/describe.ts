import { formatDuration } from '../../core/time.ts';
import { describeSpent, spentBy } from '../decide/budget.ts';
import type { Run } from '../records/journal.ts';

/** One line on how a run ended, for the terminal and the trace. */
export function describeOutcome(run: Run): string {
  const { outcome } = run;
  const cost = run.kind === 'check' ? formatDuration(run.seconds) : describeSpent(spentBy([run]));
  switch (outcome.kind) {
    case 'authored':
      return `The author finished (${cost}).`;
    case 'checked':
      return `${run.setup ? 'Setup' : 'The check'} ${outcome.passed ? 'passed' : `failed: it ${outcome.note}`} (${cost}).`;
    case 'reviewed':
      return `The reviewer ${outcome.decision === 'approved' ? 'approved' : 'asked for rework'} (${cost}).`;
    case 'answered':
      return `It answered (${cost}).`;
    case 'unusable_verdict':
      return `The reviewer's answer does not count. ${outcome.problem}`;
    case 'agent_failed':
      return outcome.failure.message;
    case 'halted':
      return outcome.message;
    case 'interrupted':
      return outcome.began ? 'The run was interrupted.' : 'The run never began.';
  }
}
