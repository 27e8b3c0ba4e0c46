import { readdirSync } from 'node:fs';
import * as z from 'zod/mini';
import { unlessMissing } from '../core/errors.ts';
import { readObjects } from '../store/lines.ts';
import { readJsonIfValid } from '../store/read.ts';
import type { TaskLocation } from './task.ts';

const Priced = z.object({ usage: z.object({ cost_usd: z.number() }) });

/** A task's review rounds, and the cost of those of its runs whose agent reported one. */
export function spendOf({ dir }: TaskLocation): { rounds: number; cost_usd: number } {
  const runs = unlessMissing(() => readdirSync(`${dir}/.runner/runs`)) ?? [];
  const costs = runs.map(
    (run) => readJsonIfValid(`${dir}/.runner/runs/${run}/result.json`, Priced)?.usage.cost_usd ?? 0,
  );
  return {
    rounds: readObjects(`${dir}/reviews/rounds.jsonl`).length,
    cost_usd: costs.reduce((sum, cost) => sum + cost, 0),
  };
}
