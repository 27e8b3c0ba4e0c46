import * as z from 'zod/mini';
import { Spent, spentBy } from '../../runs/decide/budget.ts';
import { type Outcome, readJournal, Started } from '../../runs/records/journal.ts';
import { describeOutcome } from '../../runs/report/describe.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { readPhases } from '../../tasks/phases.ts';
import type { TaskLocation } from '../../tasks/task.ts';

export const RunRow = z.object({
  /** Counted from 1 within the task. */
  number: z.number(),
  ...{ kind: Started.shape.kind, title: z.string(), started_ms: z.number(), finished_ms: z.nullable(z.number()) },
  result: z.enum(['running', 'good', 'bad']),
  outcome: z.nullable(z.string()),
  /** The tree that it left, or was given if it has not finished. */
  tree: z.string(),
  spent: z.nullable(Spent),
});
export type RunRow = z.output<typeof RunRow>;

export const PhaseRow = z.object({ phase: z.string(), entered_at: z.string(), cause: z.string() });
export type PhaseRow = z.output<typeof PhaseRow>;

export function runsOf(task: TaskLocation): RunRow[] {
  const { runs, unfinished } = readJournal(task);
  const rows: RunRow[] = runs.map((run, index) => ({
    ...{ number: index + 1, kind: run.kind, title: run.title },
    ...{ started_ms: run.started_ms, finished_ms: run.finished_ms },
    result: wentWell(run.outcome) ? 'good' : 'bad',
    outcome: describeOutcome(run),
    tree: run.after.map(({ tree }) => tree).join(),
    spent: run.kind === 'check' ? null : spentBy([run]),
  }));
  if (!unfinished) return rows;
  const { kind, title, started_ms, subject } = unfinished;
  const isGone = supervisionOf(task).any === 'dead';
  return rows.concat({
    ...{ number: runs.length + 1, kind, title, started_ms, finished_ms: null, tree: subject.trees.join(), spent: null },
    result: isGone ? 'bad' : 'running',
    outcome: isGone ? 'Its watcher is gone, and it has not been settled.' : null,
  });
}

/** phases.json names who entered a phase or the state that ended one. The run before it tells why. */
export function phasesOf(task: TaskLocation, runs: RunRow[]): PhaseRow[] {
  const reviews = runs.filter(({ kind, result }) => kind === 'review' && result !== 'running');
  return readPhases(task).history.map(({ phase, entered_at, cause = {} }) => {
    // The phase's time has whole seconds.
    const review = reviews.findLast(({ finished_ms }) => (finished_ms ?? 0) < Date.parse(entered_at) + 1000);
    const parts = [
      phase === 'rework' && review?.result === 'bad' && 'The reviewer asked for changes',
      typeof cause.runner === 'string' && `${cause.runner} ${phase === 'review' ? 'reviews' : 'writes'}`,
      typeof cause.state === 'string' && cause.state !== phase && cause.state.replaceAll('_', ' '),
      phase === 'completed' && review?.result === 'good' && 'The reviewer approved',
    ];
    return { phase, entered_at, cause: parts.filter(Boolean).join('; ') };
  });
}

function wentWell(outcome: Outcome): boolean {
  if (outcome.kind === 'checked') return outcome.passed;
  if (outcome.kind === 'reviewed') return outcome.decision === 'approved';
  return outcome.kind === 'authored' || outcome.kind === 'answered';
}
