import { type Phases, readPhases } from '../tasks/phases.ts';
import type { TaskLocation } from '../tasks/task.ts';

type Entry = Phases['history'][number];

/** task-agent's approvals name no tree. By its rule, one stands until an author is started again. */
export function authorWorkAfter(task: TaskLocation, recordedAt: string): Entry | undefined {
  return readPhases(task).history.findLast(
    ({ phase, entered_at }) => (phase === 'implementation' || phase === 'rework') && entered_at > recordedAt,
  );
}

/** It wrote no receipts, so only the phases say that the work bound at some moment was finished. */
export function wasCompletedAfter(task: TaskLocation, boundAt: string): boolean {
  return readPhases(task).history.some(({ phase, entered_at }) => phase === 'completed' && entered_at > boundAt);
}
