import { join } from 'node:path';
import * as z from 'zod/mini';
import { readJsonIfValid } from '../../store/read.ts';
import type { TaskLocation } from '../../tasks/task.ts';

const filled = z.string().check(z.trim(), z.minLength(1));

const ProgressFile = z.lazy(() =>
  z.looseObject({ schema_version: z.literal(1), activity: filled, updated_at: filled }),
);
const Counts = z
  .object({ completed: z.number().check(z.nonnegative()), total: z.number().check(z.positive()), unit: filled })
  .check(z.refine(({ completed, total }) => completed <= total));

/** What the author says of its progress, as far as that is well formed. */
export function readProgress({ dir }: TaskLocation): Record<string, unknown> | undefined {
  const file = readJsonIfValid(join(dir, 'progress.json'), ProgressFile);
  if (!file) return undefined;
  const { schema_version, activity, updated_at } = file;
  const progress = { schema_version, activity, updated_at, recent_outcome: filled.safeParse(file.recent_outcome).data };
  const counts = Counts.safeParse(file).data;
  if (counts) return { ...progress, ...counts, percent: roundHalfToEven((100 * counts.completed) / counts.total) };
  const given = [file.completed, file.total, file.unit].filter((value) => value != null).length;
  if (given === 0) return progress;
  return {
    ...progress,
    counts_rejected: `completed, total and unit are ${given < 3 ? 'incomplete' : 'inconsistent'}.`,
  };
}

/** As task-agent rounds. */
function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}
