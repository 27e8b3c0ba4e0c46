import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import type { TaskLocation } from '../../tasks/task.ts';

/** In the order that breaks ties. */
const SIGNS_OF_LIFE = ['progress.json', 'status.json', 'trace.md', 'phases.json', 'verification.md'];
const STALE_VARIABLE = 'TASK_AGENT_ACTUALITY_STALE_SECONDS';

export const Actuality = z.looseObject({
  schema_version: z.literal(1),
  observed: z.array(z.object({ file: z.string(), modified_at: z.number(), age_seconds: z.number() })),
  stale: z.boolean(),
  stale_after_seconds: z.number(),
});
export type Actuality = z.output<typeof Actuality>;

/** How fresh a task is, from modification times and never from what a file says of itself. */
export function actualityOf({ dir }: TaskLocation, env: NodeJS.ProcessEnv): Actuality {
  const threshold = env[STALE_VARIABLE]?.trim() || '900';
  if (!/^0*[1-9]\d*$/.test(threshold)) {
    throw new TaskgateError(
      'validation_error',
      `${STALE_VARIABLE} must be a positive whole number, not "${threshold}".`,
    );
  }
  const common = { schema_version: 1 as const, stale_after_seconds: Number(threshold) };
  const now = Date.now();
  const observed = SIGNS_OF_LIFE.flatMap((file) => {
    const modified = statSync(join(dir, file), { throwIfNoEntry: false })?.mtimeMs;
    return modified === undefined
      ? []
      : { file, modified_at: modified / 1000, age_seconds: Math.max(0, now - modified) / 1000 };
  });
  const [freshest] = observed.toSorted((a, b) => b.modified_at - a.modified_at);
  if (!freshest) return { ...common, observed, stale: true, reason: 'The task has no file that a run writes.' };
  return {
    ...common,
    observed: observed.toSorted((a, b) => (a.file < b.file ? -1 : 1)),
    freshest_file: freshest.file,
    age_seconds: Number(freshest.age_seconds.toFixed(3)),
    stale: freshest.age_seconds > common.stale_after_seconds,
    measured_from: 'filesystem',
  };
}
