import { Alarm } from '../../core/alarm.ts';
import { formatDuration } from '../../core/time.ts';
import { readPhases } from '../../tasks/phases.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { addSpent, describeSpent, spentBy } from '../decide/budget.ts';
import { readLaunch, watcherLiveness } from '../records/runner-file.ts';
import { readStatusFile } from '../records/status-file.ts';
import { type Narration, narrator } from './narrate.ts';

const POLL_MS = 150;

export type Following = Narration & {
  /** Replaces the last such line. */
  showStatus?(text: string): void;
  signal?: AbortSignal | undefined;
  /** Where the caller learns of the end sooner than a poll would. */
  ended?: Promise<unknown>;
  timeoutSeconds?: number | undefined;
};

/** Narrates a task's run until its watcher has ended or died, or the caller leaves. It changes nothing. */
export async function follow(task: TaskLocation, following: Following): Promise<void> {
  const { signal, say, showStatus, timeoutSeconds = Infinity } = following;
  const tellNews = narrator(task, following);
  const alarm = new Alarm();
  const began = performance.now();
  let lastWait: string | undefined;
  following.ended?.then(alarm.ring, alarm.ring);
  signal?.addEventListener('abort', alarm.ring);

  for (;;) {
    // Asked first, so that whatever was written before the end is told.
    const isLive = watcherLiveness(readLaunch(task)) === 'alive';
    const { runs, unfinished } = tellNews();
    const seconds = (performance.now() - began) / 1000;
    if (!isLive || signal?.aborted || seconds >= timeoutSeconds) return;

    const { state, current_step = '', activity, spent } = readStatusFile(task);
    if (state?.startsWith('waiting') && current_step !== lastWait) say(current_step);
    lastWait = current_step;
    const [, ...usage] = describeSpent(addSpent(spentBy(runs), unfinished && spent)).split(', ');
    showStatus?.(
      [readPhases(task).phase, formatDuration(Math.floor(seconds)), ...usage, activity ?? current_step].join(' · '),
    );
    await alarm.sleep(POLL_MS);
  }
}
