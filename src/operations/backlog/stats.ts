import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { localDay } from '../../tasks/fields.ts';
import { allRows, countByStatus, type Row } from '../../tasks/rows.ts';
import { spendOf } from '../../tasks/spend.ts';
import { locate } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { dayFrom, matcher, scopeFilters } from './filters.ts';
import { backlogOf } from './scope.ts';

export const stats = defineOperation({
  input: z.strictObject({
    since: optional(z.string(), 'count completions since 7d, 2w or YYYY-MM-DD'),
    until: optional(z.string(), 'and up to this day, included'),
    ...scopeFilters,
  }),
  output: z.object({
    by_status: z.record(z.string(), z.int()),
    since: z.nullable(z.string()),
    until: z.nullable(z.string()),
    completed: z.int(),
    /** Completed tasks with no `completed_at`, which no period can count. */
    undated: z.int(),
    rounds: z.int(),
    cost_usd: z.number(),
  }),
  run({ since, until, ...filters }, context) {
    const { root } = backlogOf(context);
    const rows = allRows({ root }).filter(matcher(filters, root, context.cwd));
    const [first, last] = [since ? dayFrom(since) : null, until ? dayFrom(until) : null];
    const inPeriod = (day: string | undefined): boolean =>
      (!first && !last) || (day !== undefined && day >= (first ?? day) && day <= (last ?? day));
    const done = rows.filter(({ status }) => status === 'completed');
    const spent = done.filter((row) => inPeriod(completionDay(row))).map(({ slug }) => spendOf(locate(root, slug)));
    return {
      by_status: countByStatus(rows),
      since: first,
      until: last,
      completed: spent.length,
      undated: done.filter((row) => !completionDay(row)).length,
      rounds: spent.reduce((sum, { rounds }) => sum + rounds, 0),
      cost_usd: Number(spent.reduce((sum, { cost_usd }) => sum + cost_usd, 0).toFixed(4)),
    };
  },
});

function completionDay({ completed_at = null }: Row): string | undefined {
  const time = Date.parse(completed_at ?? '');
  return Number.isNaN(time) ? undefined : localDay(new Date(time));
}
