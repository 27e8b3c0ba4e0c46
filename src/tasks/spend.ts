import * as z from 'zod/mini';
import { readObjects, readRecords } from '../store/lines.ts';
import type { TaskLocation } from './task.ts';

const PricedRun = z.object({
  record: z.literal('finished'),
  run_id: z.string(),
  usage: z.object({ cost_usd: z.number() }),
});

/** A task's review rounds, and the cost of those of its runs whose agent reported one. */
export function spendOf({ dir }: TaskLocation): { rounds: number; cost_usd: number } {
  const costs = new Map(
    readRecords(`${dir}/.runner/journal.jsonl`, PricedRun).map((run) => [run.run_id, run.usage.cost_usd]),
  );
  return {
    rounds: readObjects(`${dir}/reviews/rounds.jsonl`).length,
    cost_usd: [...costs.values()].reduce((sum, cost) => sum + cost, 0),
  };
}
