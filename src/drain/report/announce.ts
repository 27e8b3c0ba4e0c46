import { tally } from './attention.ts';
import type { Events } from './events.ts';
import { type DrainRecord, type Entry, hasSucceeded } from './record.ts';

/** The words of a drain's events. */
export const announce = {
  taskStarted(events: Events, { id, title }: Entry): void {
    events.emit({ event: 'task_started', task: id, title, message: `Task ${id} started: ${title}` });
  },

  taskEnded(events: Events, { id, title, outcome, detail, message, commit, audit, next }: Entry): void {
    const event =
      outcome === 'completed' ? 'task_completed' : outcome === 'cancelled' ? 'task_cancelled' : 'task_blocked';
    events.emit({
      event,
      task: id,
      title,
      detail,
      commit,
      next,
      message: `Task ${id} ${outcome}${detail ? ` (${detail})` : ''}. ${message}`,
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
