import type { TaskLocation } from '../../tasks/task.ts';
import { readJournal, type Started } from '../records/journal.ts';
import { readSeal, restoreRecords } from '../records/seal.ts';
import type { Running } from '../steps/start.ts';

/** The run that an earlier watcher left unfinished. A seal outranks the journal, which that run could have rewritten. */
export function unfinishedRun(task: TaskLocation): Started | undefined {
  return readSeal(task)?.run ?? readJournal(task).unfinished;
}

/** For the task's new owner. */
export function adoptRun(task: TaskLocation): Running | undefined {
  const seal = readSeal(task);
  const restored = seal ? restoreRecords(task, seal) : [];
  const run = seal?.run ?? readJournal(task).unfinished;
  return run && { run, seal, restored };
}
