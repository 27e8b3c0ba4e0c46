import * as z from 'zod/mini';
import { scanRows } from '../../tasks/rows.ts';
import { type Context, defineOperation } from '../operation.ts';
import { dayFrom, listFilters, matcher, paging } from './filters.ts';
import { Listed, present } from './outputs.ts';
import { backlogOf } from './scope.ts';

export const list = defineOperation({
  input: z.strictObject({ ...listFilters(), ...paging }),
  output: z.lazy(() =>
    z.object({
      tasks: z.array(Listed),
      next_offset: z.nullable(z.int()),
      total: z.int(),
      since: z.optional(z.string()),
    }),
  ),
  run({ limit, offset = 0, ...filters }, context) {
    const { root } = backlogOf(context);
    const matches = matcher(filters, root, context.cwd);
    const end = limit ? offset + limit : Number.POSITIVE_INFINITY;
    const found: Listed[] = [];
    let total = 0;
    // In the order of the scan, one match past the page is enough to know that there is another page.
    const wantsMore = (): boolean => Boolean(filters.since) || found.length <= end;
    const unvisited = scanRows(
      { root },
      (stored) => {
        total++;
        const row = present(root, stored);
        if (matches(row)) found.push(row);
        return wantsMore();
      },
      context.untouched,
    );
    if (filters.since)
      found.sort((a, b) => Number((a.date ?? '') < (b.date ?? '')) - Number((a.date ?? '') > (b.date ?? '')));
    const tasks = found.slice(offset, end);
    reportProblems(tasks, context);
    return {
      tasks,
      next_offset: found.length > end ? end : null,
      total: total + unvisited,
      since: filters.since && dayFrom(filters.since),
    };
  },
});

function reportProblems(rows: Listed[], { report }: Context): void {
  for (const { problem } of rows) if (problem) report?.({ kind: 'event', text: `warning: ${problem}` });
  const twin = rows.find(({ id }, index) => rows[index + 1]?.id === id);
  if (twin)
    report?.({ kind: 'event', text: `warning: two tasks have the number ${twin.id}. Run \`taskgate check --fix\`.` });
}
