import * as z from 'zod/mini';
import { attention } from '../../drain/report/attention.ts';
import { pagePath } from '../../drain/report/page.ts';
import { DrainRecord, drainLiveness, hasSucceeded } from '../../drain/report/record.ts';

export const Drain = z.extend(DrainRecord, {
  /** From the kernel. A drain that was killed is `dead` and has no end. */
  liveness: z.enum(['alive', 'dead', 'unknown']),
  succeeded: z.boolean(),
  needs_person: z.array(
    z.object({ task: z.nullable(z.number()), about: z.string(), message: z.string(), next: z.nullable(z.string()) }),
  ),
  page: z.string(),
});
export type Drain = z.output<typeof Drain>;

export function presentDrain(root: string, record: DrainRecord): Drain {
  const liveness = drainLiveness(record);
  const wasKilled = liveness === 'dead' && record.ended_ms === null;
  const message = wasKilled
    ? `It was interrupted. Nothing is lost: \`${record.command}\` continues it.`
    : record.message;
  return {
    ...record,
    message,
    liveness,
    succeeded: hasSucceeded(record),
    needs_person: attention(record),
    page: pagePath(root),
  };
}
