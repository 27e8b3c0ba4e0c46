import * as z from 'zod/mini';
import { PROPOSED } from '../../runs/steps/follow-ups.ts';
import { describeBlockers } from '../../tasks/ready.ts';
import type { Row } from '../../tasks/rows.ts';
import type { Card } from './card.ts';

/** Why nothing will happen until a person acts. `next` is a command. */
export const Need = z.object({ reason: z.string(), message: z.string(), next: z.nullable(z.string()) });
export type Need = z.output<typeof Need>;

export function needOf({ id, column, work, waiting_on }: Card, row: Row): Need | null {
  if (row.problem) return { reason: 'unreadable', message: row.problem, next: 'taskgate check' };
  if (column === 'done') return null;
  if (work && ['interrupted', 'unwatched', 'unknown'].includes(work.state))
    return { reason: work.state === 'unknown' ? 'out_of_sight' : work.state, message: work.message, next: work.next };
  if (work?.stale)
    return { reason: 'stale', message: 'It is still running, and has gone quiet.', next: `taskgate logs ${id}` };
  if (column === 'blocked') return whyBlocked(row, work);
  if (waiting_on.some(isDeadEnd)) return { reason: 'dead_end', message: describeBlockers(id, waiting_on), next: null };
  if (column === 'ready' && row.owner_type === 'human')
    return {
      reason: 'for_a_person',
      message: row.next_action ?? 'It is ready, and no agent will take it.',
      next: null,
    };
  return null;
}

export function isDeadEnd({ status }: { status: string }): boolean {
  return status === 'cancelled' || status === 'missing';
}

function whyBlocked({ id, status_detail: detail, discovered_from }: Row, work: Card['work']): Need {
  const unblock = `taskgate set-status ${id} planned`;
  if (detail === PROPOSED) {
    const during = discovered_from ? ` during task ${discovered_from}` : '';
    return { reason: PROPOSED, message: `An agent suggested it${during}.`, next: unblock };
  }
  // Only task-agent leaves a runner.json that holds no launch.
  if (work?.state === 'never' && !detail)
    return { reason: 'unfinished', message: 'task-agent left it unfinished.', next: `taskgate run ${id}` };
  // The engine's reasons are single words. Any other detail was written by a person, perhaps after the last run.
  if (work && detail && /^[a-z_]+$/.test(detail)) return { reason: detail, message: work.message, next: work.next };
  return { reason: 'blocked', message: detail ?? 'No reason was given.', next: unblock };
}
