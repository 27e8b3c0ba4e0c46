import { liveClaim } from './claims.ts';
import { PRIORITIES } from './fields.ts';
import { foldersNumbered } from './folders.ts';
import { type Lookup, lookupIn, parentsOfOpenTasks, unmetBlockers } from './graph.ts';
import { type Row, readRow } from './rows.ts';
import { isSpecified } from './stages.ts';
import { locate } from './task.ts';

/** The tasks that could be started now, by priority and then number. Live runs are for the caller to rule out. */
export function readyRows(root: string, rows: Row[]): Row[] {
  const lookup = lookupIn(rows);
  const parents = parentsOfOpenTasks(rows);
  return rows
    .filter((row) => isUntaken(root, row) && isSpecified(row) && !parents.has(row.id))
    .filter((row) => (!row.blocked_by && row.parent == null) || unmetBlockers(row, lookup).length === 0)
    .sort(byUrgency);
}

export function byUrgency(a: Row, b: Row): number {
  return PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) || a.id - b.id;
}

/** Work that was claimed and then abandoned is offered again. */
export function isUntaken(
  root: string,
  { status, claimed_by, slug }: Pick<Row, 'status' | 'claimed_by' | 'slug'>,
): boolean {
  if (!claimed_by) return status === 'planned';
  return (status === 'planned' || status === 'in_progress') && !liveClaim(locate(root, slug), claimed_by);
}

/** Reads only the tasks that are asked for, so that a question about one task costs the same at any size. */
export function lookupOnDisk(root: string): Lookup {
  const read = new Map<number, Row | undefined>();
  return (id) => {
    if (!read.has(id)) read.set(id, lookupIn(foldersNumbered(root, id).map((folder) => readRow(root, folder)))(id));
    return read.get(id);
  };
}

export function describeBlockers(id: number, blockers: { id: number; status: string }[]): string {
  const dead = blockers.find(({ status }) => status === 'cancelled' || status === 'missing');
  const advice = dead
    ? ` Task ${dead.id} will never complete; remove the edge with \`taskgate dep remove ${id} ${dead.id}\`.`
    : '';
  return `Task ${id} waits on ${blockers.map((blocker) => `${blocker.id} (${blocker.status})`).join(', ')}.${advice}`;
}
