import { type Receipt, readReceipts } from '../../completion/receipt.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { type Journal, readJournal } from './journal.ts';
import type { Launch } from './launch.ts';

/** The present piece of work: a reopened task starts afresh after its last receipt. */
export type History = Journal & {
  /** The receipt that completed this work. */
  receipt: Receipt | undefined;
};

export function readHistory(task: TaskLocation, launch: Launch | undefined): History {
  const { runs, unfinished } = readJournal(task);
  const receipts = readReceipts(task);
  const earlier = receipts.find(({ receipt_id }) => receipt_id === launch?.after_receipt);
  return {
    runs: runs.slice(runs.findIndex(({ run_id }) => run_id === earlier?.last_run_id) + 1),
    unfinished,
    receipt: receipts.at(-1) === earlier ? undefined : receipts.at(-1),
  };
}
