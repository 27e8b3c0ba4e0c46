import * as z from 'zod/mini';
import { oneLine } from '../../core/text.ts';
import { timestamp } from '../../core/time.ts';
import { appendRecord } from '../../store/lines.ts';
import type { Job } from '../job.ts';
import { drainFile } from './record.ts';

const NOTIFY_TIMEOUT_MS = 30_000;

const ROUTINE = ['task_started', 'task_rework', 'notify_failed'];

export const DrainEvent = z.looseObject({
  event: z.enum([
    'task_started',
    'task_rework',
    'task_completed',
    'task_blocked',
    'task_cancelled',
    'audit_risky',
    'quota_wait',
    'push_failed',
    'drain_paused',
    'drain_ended',
    'notify_failed',
  ]),
  message: z.string(),
  task: z.optional(z.number()),
});
export type DrainEvent = z.output<typeof DrainEvent>;

/** Logs what happens in a drain, and passes what is notable to the user's `notify` command, in order. */
export class Events {
  #delivered: Promise<void> = Promise.resolve();

  constructor(private readonly job: Job) {}

  emit(event: DrainEvent): void {
    const { root, id, origin, settings } = this.job;
    const record = { ...event, at: timestamp(), drain: id, workspace: root, repository: origin.worktree };
    appendRecord(drainFile(root, id, 'events'), record);
    const { notify } = settings;
    if (!notify || ROUTINE.includes(event.event)) return;
    this.#delivered = this.#delivered.then(() => this.#deliver(notify, record)).catch(() => {});
  }

  delivered(): Promise<void> {
    return this.#delivered;
  }

  /** The event goes on stdin and never into the command, so nothing in a task's title can run. */
  async #deliver(command: string, record: object): Promise<void> {
    const { execa } = await import('execa');
    const options = {
      cwd: this.job.root,
      input: `${JSON.stringify(record)}\n`,
      timeout: NOTIFY_TIMEOUT_MS,
      reject: false,
    } as const;
    const { failed, shortMessage } = await execa('/bin/sh', ['-c', command], {
      ...options,
      stdout: 'ignore',
      stderr: 'ignore',
    });
    if (failed)
      this.emit({ event: 'notify_failed', message: `The notify command failed: ${oneLine(shortMessage ?? '')}` });
  }
}
