import * as z from 'zod/mini';
import { isOpen } from '../../tasks/fields.ts';
import { lookupIn, unmetBlockers } from '../../tasks/graph.ts';
import { describeBlockers, readyRows } from '../../tasks/ready.ts';
import { allRows, type Row } from '../../tasks/rows.ts';
import { locate } from '../../tasks/task.ts';
import { type Context, defineOperation } from '../operation.ts';
import { liveRun } from './engine.ts';
import { matcher, paging, scopeFilters } from './filters.ts';
import { Listed, present } from './outputs.ts';
import { backlogOf } from './scope.ts';

export const ready = defineOperation({
  input: z.strictObject({ ...scopeFilters, ...paging }),
  output: z.lazy(() => z.object({ tasks: z.array(Listed), next_offset: z.nullable(z.int()) })),
  async run({ limit, offset = 0, ...filters }, context) {
    const { root } = backlogOf(context);
    const rows = allRows({ root });
    const matches = matcher(filters, root, context.cwd);
    const end = limit ? offset + limit : Number.POSITIVE_INFINITY;
    const found: Listed[] = [];
    for (const row of readyRows(root, rows).filter(matches)) {
      // A run keeps its task in_progress, so only a lapsed claim can hide one.
      if (row.status === 'planned' || !(await liveRun(locate(root, row.slug)))) found.push(present(root, row));
      if (found.length > end) break;
    }
    reportStuck(rows, matches, context);
    return { tasks: found.slice(offset, end), next_offset: found.length > end ? end : null };
  },
});

/** Names the tasks that will never become ready by themselves. */
function reportStuck(rows: Row[], matches: (row: Row) => boolean, { report }: Context): void {
  const lookup = lookupIn(rows);
  const isDead = (id: number): boolean => (lookup(id)?.status ?? 'cancelled') === 'cancelled';
  const stuck = rows.filter(
    (row) => row.problem || (row.blocked_by?.some(isDead) && isOpen(row.status) && matches(row)),
  );
  for (const row of stuck.slice(0, 10))
    report?.({
      kind: 'event',
      text: `warning: ${row.problem ?? describeBlockers(row.id, unmetBlockers(row, lookup))}`,
    });
  if (stuck.length > 10) report?.({ kind: 'event', text: `warning: and ${stuck.length - 10} more.` });
}
