import { oneLine } from '../../core/text.ts';
import { describeFinding } from '../../review/verdict.ts';
import type { Work } from '../../runs/decide/observe.ts';
import type { Launch } from '../../runs/records/launch.ts';
import { tally } from './attention.ts';
import type { Events } from './events.ts';
import { type DrainRecord, type Entry, hasSucceeded } from './record.ts';

/** The words of a drain's events. */
export const announce = {
  taskStarted(events: Events, { id, title }: Entry): void {
    events.emit({ event: 'task_started', task: id, title, message: `Task ${id} started: ${title}` });
  },

  /** Says nothing if the author has nothing to mend. */
  taskSentBack(events: Events, { task, paperwork, checks, runs, rounds }: Work, { landing }: Launch): void {
    const conflicts = paperwork.some(({ gate }) => gate === 'landing_refused') ? landing?.objection?.conflicts : [];
    const failed = checks.find(({ result }) => result?.passed === false);
    const findings =
      runs.at(-1)?.outcome.kind === 'reviewed' && rounds.at(-1)?.findings.map(describeFinding).join('; ');
    const cause = [
      conflicts?.length && `it conflicts with what has landed, in ${conflicts.join(', ')}`,
      findings,
      failed && `\`${failed.command}\` failed`,
      runs.length > 0 && paperwork[0]?.reason,
    ].find(Boolean);
    if (cause)
      events.emit({
        event: 'task_rework',
        task: task.id,
        message: `Task ${task.id} goes back to its author: ${oneLine(`${cause}`)}`,
      });
  },

  taskEnded(events: Events, { id, title, outcome, detail, message, commit, audit, next }: Entry): void {
    events.emit({
      event: outcome === 'running' ? 'task_blocked' : `task_${outcome}`,
      task: id,
      title,
      detail,
      commit,
      next,
      message: `Task ${id} ${outcome}${detail ? ` (${detail})` : ''}.${outcome === 'cancelled' ? '' : ` ${message}`}`,
    });
    if (audit?.verdict !== 'RISKY') return;
    events.emit({
      event: 'audit_risky',
      task: id,
      title,
      commit,
      message: `Task ${id} landed with a RISKY seam: ${audit.evidence}`,
    });
  },

  drainEnded(events: Events, record: DrainRecord): void {
    const { state, spent, message } = record;
    events.emit({
      event: 'drain_ended',
      state,
      succeeded: hasSucceeded(record),
      spent,
      message: `${message} ${tally(record)}.`,
    });
  },
};
