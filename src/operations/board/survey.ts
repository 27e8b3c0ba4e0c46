import * as z from 'zod/mini';
import { isOpen } from '../../tasks/fields.ts';
import { lookupIn, parentsOfOpenTasks, unmetBlockers } from '../../tasks/graph.ts';
import { readPhases } from '../../tasks/phases.ts';
import { isUntaken, readyRows } from '../../tasks/ready.ts';
import { allRows, type Row } from '../../tasks/rows.ts';
import { stageOf } from '../../tasks/stages.ts';
import { locate } from '../../tasks/task.ts';
import { backlogOf } from '../backlog/scope.ts';
import type { Context } from '../operation.ts';

export const Column = z.enum(['waiting', 'ready', 'implementation', 'review', 'blocked', 'done']);
export type Column = z.output<typeof Column>;

export type Survey = {
  root: string;
  env: NodeJS.ProcessEnv;
  /** Highest number first, without the invalid. */
  rows: Row[];
  find(id: number): Row | undefined;
  columnOf(row: Row): Column;
  waitingOn(row: Row): { id: number; status: string }[];
  hasOpenSubtasks(row: Row): boolean;
};

/** One pass over the backlog's index. Only tasks that are under way cost a further read. */
export function surveyOf(context: Context): Survey {
  const { root } = backlogOf(context);
  const all = allRows({ root });
  const find = lookupIn(all);
  const ready = new Set(readyRows(root, all));
  const parents = parentsOfOpenTasks(all);

  const columnOf = (row: Row): Column => {
    if (!isOpen(row.status)) return 'done';
    if (row.status === 'blocked' || row.status === 'unknown') return 'blocked';
    if (ready.has(row)) return 'ready';
    if (isUntaken(root, row)) return 'waiting';
    const inReview = /review|release/.test(stageOf(row) ?? '') || readPhases(locate(root, row.slug)).phase === 'review';
    return inReview ? 'review' : 'implementation';
  };
  return {
    root,
    env: context.env,
    find,
    columnOf,
    rows: all.filter((row) => stageOf(row) !== 'invalid'),
    waitingOn: (row) => (isOpen(row.status) ? unmetBlockers(row, find) : []),
    hasOpenSubtasks: ({ id }) => parents.has(id),
  };
}

export function byColumn({ columnOf }: Survey, rows: Row[]): Record<Column, Row[]> {
  const grouped: Record<Column, Row[]> = {
    waiting: [],
    ready: [],
    implementation: [],
    review: [],
    blocked: [],
    done: [],
  };
  for (const row of rows) grouped[columnOf(row)].push(row);
  return grouped;
}
