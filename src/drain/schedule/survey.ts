import { ifUnfinished, type Launch } from '../../runs/records/launch.ts';
import { readLaunch, watcherLiveness } from '../../runs/records/runner-file.ts';
import { PROPOSED } from '../../runs/steps/follow-ups.ts';
import { liveClaim } from '../../tasks/claims.ts';
import { isOpen } from '../../tasks/fields.ts';
import { buildGraph, type Graph, lookupIn, unmetBlockers } from '../../tasks/graph.ts';
import { projectName } from '../../tasks/project-name.ts';
import { describeBlockers, readyRows } from '../../tasks/ready.ts';
import { allRows, type Row } from '../../tasks/rows.ts';
import { isSpecified } from '../../tasks/stages.ts';
import { locate } from '../../tasks/task.ts';
import { isDrainHalt, OBSTRUCTED } from '../halts.ts';
import type { Scope } from '../job.ts';

/** The backlog as a drain sees it at one moment. */
export type Survey = {
  /** The open tasks within the drain's scope, and what each waits on. */
  open: Row[];
  graph: Graph;
  newest: number;
  /** Started earlier in a private checkout, with nobody on them now. They come before new work, oldest first. */
  resumable: Row[];
  ready: Row[];
  /** Someone else is running them or has claimed them. */
  elsewhere: Row[];
  isClosed(id: number): boolean;
  unmet(row: Row): number[];
  whyWaiting(row: Row): string;
};

export function survey(root: string, scope: Scope, ours: { has(id: number): boolean }): Survey {
  const rows = allRows({ root });
  const inScope = (row: Row): boolean =>
    row.status !== 'unknown' &&
    isOpen(row.status) &&
    row.owner_type !== 'human' &&
    (scope.ids?.includes(row.id) ?? true) &&
    (!scope.project || row.projects.some((link) => projectName(link) === scope.project)) &&
    scope.labels.every((label) => row.labels?.some((own) => own.toLowerCase() === label.toLowerCase()));
  const open = rows.filter((row) => inScope(row) || (row.status === 'unknown' && !scope.ids));
  const whole = buildGraph(rows);
  const lookup = lookupIn(rows);
  const found: Survey = {
    open,
    graph: new Map(open.map(({ id }) => [id, whole.get(id) ?? []])),
    newest: rows[0]?.id ?? 0,
    resumable: [],
    ready: readyRows(root, rows).filter((row) => inScope(row) && !ours.has(row.id)),
    elsewhere: [],
    isClosed: (id) => ['completed', 'cancelled'].includes(lookup(id)?.status ?? ''),
    unmet: (row) => unmetBlockers(row, lookup).map(({ id }) => id),
    whyWaiting(row) {
      const blockers = unmetBlockers(row, lookup);
      if (row.problem) return row.problem;
      if (row.status_detail === PROPOSED) return `An agent proposed it during task ${row.discovered_from}.`;
      if (row.status === 'blocked')
        return (
          readLaunch(locate(root, row.slug))?.ending?.message ??
          `It is blocked (${row.status_detail ?? 'no reason given'}).`
        );
      if (blockers.length > 0) return describeBlockers(row.id, blockers);
      if (row.status === 'in_progress')
        return `It is in progress, with nobody on it. \`taskgate run ${row.id}\` continues it.`;
      if (!isSpecified(row)) return 'It is still being specified.';
      return whole.get(row.id)?.some((id) => lookup(id)?.status !== 'completed')
        ? 'Its subtasks are not all done.'
        : 'It is ready, and its turn has not come.';
    },
  };
  for (const row of open.filter(({ id, status }) => status !== 'planned' && !ours.has(id))) {
    const task = locate(root, row.slug);
    const launch = readLaunch(task);
    if (watcherLiveness(launch) !== 'dead' || liveClaim(task, row.claimed_by)) found.elsewhere.push(row);
    else if (isResumable(row, ifUnfinished(launch)) && unmetBlockers(row, lookup).length === 0)
      found.resumable.unshift(row);
  }
  return found;
}

/** What a drain or a crash cut short, and what only waits for its next step. Anything else is blocked for a person. */
export function isResumable(row: Pick<Row, 'status' | 'status_detail'>, launch: Launch | undefined): boolean {
  if (!launch?.plan.isolation) return false;
  if (!launch.ending) return true;
  const { detail, message } = launch.ending;
  if (row.status === 'blocked' && row.status_detail !== detail) return false;
  if (detail === 'awaiting_landing') return launch.plan.isolation.land === 'auto' || message.startsWith(OBSTRUCTED);
  return detail === 'rework_required' || isDrainHalt(message);
}
