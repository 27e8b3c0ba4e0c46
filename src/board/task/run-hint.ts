import type { Card } from '../data/api.ts';

/** The command that would fill an empty tab, for a task that has not run and could. */
export function runHint({ id, column, work }: Card): string | undefined {
  return work || column === 'done' || column === 'waiting' ? undefined : `taskgate run ${id}`;
}
