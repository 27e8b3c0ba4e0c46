import * as z from 'zod/mini';
import { Spent, spentBy } from '../../runs/decide/budget.ts';
import { type Outcome, RunKind, readJournal } from '../../runs/records/journal.ts';
import { describeOutcome } from '../../runs/report/describe.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { readPhases } from '../../tasks/phases.ts';
import type { TaskLocation } from '../../tasks/task.ts';

export const RunRow = z.object({
  /** Counted from 1 within the task. */
  number: z.number(),
  kind: RunKind,
  title: z.string(),
  started_ms: z.number(),
  finished_ms: z.nullable(z.number()),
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
    number: index + 1,
    kind: run.kind,
    title: run.title,
    started_ms: run.started_ms,
    finished_ms: run.finished_ms,
    result: wentWell(run.outcome) ? 'good' : 'bad',
    outcome: describeOutcome(run),
    tree: run.after.map(({ tree }) => tree).join(),
    spent: run.kind === 'check' ? null : spentBy([run]),
  }));
  if (!unfinished) return rows;
  const { kind, title, started_ms, subject } = unfinished;
  const isGone = supervisionOf(task).any === 'dead';
  return rows.concat({
    number: runs.length + 1,
    kind,
    title,
    started_ms,
    finished_ms: null,
    tree: subject.trees.join(),
    spent: null,
    result: isGone ? 'bad' : 'running',
    outcome: isGone ? 'Its watcher is gone, and it has not been settled.' : null,
  });
}

/** phases.json names who entered a phase or the state that ended one. The runs before it tell why. */
export function phasesOf(task: TaskLocation, runs: RunRow[]): PhaseRow[] {
  const judged = runs.filter(
    ({ kind, finished_ms }) => finished_ms !== null && (kind === 'review' || kind === 'check'),
  );
  return readPhases(task).history.map(({ phase, entered_at, cause = {} }) => {
    // The phase's time has whole seconds, and several short runs can fall within one.
    const kind = phase === 'review' ? 'check' : 'review';
    const latest = Date.parse(entered_at) + 1000;
    const earlier = judged.filter((run) => run.kind === kind && run.started_ms < latest);
    const before = earlier.findLast(({ finished_ms }) => (finished_ms ?? 0) < latest - 1000);
    const came = (result: RunRow['result']): boolean =>
      earlier.slice(before ? earlier.indexOf(before) : 0).some((run) => run.result === result);
    const parts = [
      phase === 'rework' && came('bad') && 'The reviewer asked for changes',
      phase === 'rework' && !came('bad') && came('good') && 'It was approved, then sent back by a gate or at landing',
      phase === 'review' && came('good') && 'The checks passed',
      phase === 'completed' && came('good') && 'The reviewer approved',
      typeof cause.runner === 'string' && `Given to ${cause.runner}`,
      typeof cause.state === 'string' && cause.state !== phase && `Reason: ${cause.state.replaceAll('_', ' ')}`,
    ];
    return { phase, entered_at, cause: parts.flatMap((part) => (part ? `${part}.` : [])).join(' ') };
  });
}

function wentWell(outcome: Outcome): boolean {
  if (outcome.kind === 'checked') return outcome.passed;
  if (outcome.kind === 'reviewed') return outcome.decision === 'approved';
  return outcome.kind === 'authored' || outcome.kind === 'answered';
}
