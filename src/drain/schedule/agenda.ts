import { oneLine } from '../../core/text.ts';
import { type Ending, type Halt, ifUnfinished } from '../../runs/records/launch.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { PROPOSED } from '../../runs/steps/follow-ups.ts';
import { resolveTask } from '../../tasks/resolve.ts';
import type { Row } from '../../tasks/rows.ts';
import { readTask, type Task } from '../../tasks/task.ts';
import { updateTask } from '../../tasks/update.ts';
import type { Job } from '../job.ts';
import { isForAnotherRepository } from '../plan.ts';
import type { DrainRecord } from '../report/record.ts';
import { chainLengths, StartOrder } from './order.ts';
import { FailureStreak } from './streak.ts';
import { isResumable, type Survey, survey } from './survey.ts';

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 300_000;
const PAUSE_MS = 600_000;
const MAX_LISTED = 200;
const PAUSED = 'paused_a_drain';

export type Candidate = { id: number; isNew: boolean };

/** Decides which task a drain takes next, and when it has no more to take. */
export class Agenda {
  readonly #order = new StartOrder();
  readonly #streak = new FailureStreak();
  readonly #ignored = new Set<number>();
  /** Tasks that could not start or land, and when to try each again. */
  readonly #setBack = new Map<number, { reason: string; retryAt: number; tries: number }>();
  #survey: Survey | undefined;
  #pausedUntil = 0;

  constructor(
    private readonly job: Job,
    private readonly record: DrainRecord,
    private readonly active: { has(id: number): boolean },
  ) {}

  /** In starting order. */
  next(): Candidate[] {
    const { job, record } = this;
    if (job.single) return record.tasks.length > 0 ? [] : [{ id: job.single.id, isNew: false }];
    const found = survey(job.root, job.scope, this.active);
    this.#survey = found;
    if (record.state === 'paused' && job.watch && Date.now() >= this.#pausedUntil)
      Object.assign(record, { state: 'running', message: 'Trying again after a pause.' });

    // One that waits on another task needs no delay: it is tried again as soon as that has landed.
    for (const row of found.open)
      if (this.#setBack.has(row.id) && found.unmet(row).length > 0) this.#setBack.delete(row.id);
    const isDue = ({ id }: Row): boolean =>
      !this.#ignored.has(id) && (this.#setBack.get(id)?.retryAt ?? 0) <= Date.now();
    // Those that caused a pause go last. If the fault was theirs after all, they must not pause every drain at its start.
    const ready = this.#order
      .sort(found.ready.filter(isDue), chainLengths(found.graph), found.newest)
      .sort((a, b) => Number(a.status_detail === PAUSED) - Number(b.status_detail === PAUSED));
    record.queue = ready.slice(0, MAX_LISTED).map(({ id }) => id);
    this.#listLeft(found);
    if (record.state === 'paused') return [];
    return [
      ...found.resumable.filter(isDue).map(({ id }) => ({ id, isNew: false })),
      ...ready.map(({ id }) => ({ id, isNew: true })),
    ];
  }

  /** Another drain may have taken the task, and ended it, since the survey. */
  isStillDue(task: Task): boolean {
    return (
      !!this.job.single ||
      task.status === 'planned' ||
      !!task.claimed_by ||
      isResumable(task, ifUnfinished(readLaunch(task)))
    );
  }

  /** As of the last survey. */
  isClosed(id: number): boolean {
    return !!this.#survey?.isClosed(id);
  }

  isAtLimit(): boolean {
    return this.record.tasks.length >= (this.job.max_tasks ?? Infinity);
  }

  started(id: number): void {
    this.#order.started(id);
    this.record.queue = this.record.queue.filter((other) => other !== id);
    const others = this.record.left.filter((task) => task.id !== id);
    this.record.left_count -= this.record.left.length - others.length;
    this.record.left = others;
  }

  ignore(id: number): void {
    this.#ignored.add(id);
  }

  /** False if it is what went wrong last time too. */
  refused(id: number, reason: string): boolean {
    const { tries = 0, reason: before } = this.#setBack.get(id) ?? {};
    this.#setBack.set(id, {
      reason,
      tries: tries + 1,
      retryAt: Date.now() + Math.min(FIRST_RETRY_MS * 2 ** tries, LONGEST_RETRY_MS),
    });
    return reason !== before;
  }

  /** Gives the reason to pause, when this ending is the one that calls for it. */
  async ended(id: number, ending: Ending): Promise<{ isNews: boolean; pause?: string | undefined }> {
    const { job, record } = this;
    if (ending.detail === 'awaiting_landing') return { isNews: this.refused(id, ending.message) };
    if (ending.detail === 'engine_error') this.refused(id, ending.message);
    else this.#setBack.delete(id);
    const alike = job.single ? undefined : this.#streak.record(id, ending);
    if (!alike) return { isNews: true };

    // The fault is not theirs, so they go back to the backlog with their work kept.
    for (const failed of alike) {
      await updateTask(resolveTask(job, failed), job.actor, ({ status }) =>
        status === 'blocked' ? { status: 'planned', status_detail: PAUSED } : undefined,
      );
    }
    if (record.state === 'paused') return { isNews: true };
    this.#pausedUntil = Date.now() + PAUSE_MS;
    const then = job.watch ? 'It tries again in 10 minutes.' : 'Mend that, then drain again.';
    Object.assign(record, {
      state: 'paused',
      message: `Paused, because task ${alike.join(', ')} failed with: ${ending.message} ${then}`,
    });
    return { isNews: true, pause: record.message };
  }

  /** With nothing of its own running: whether work may yet come. */
  expectsMore(): boolean {
    const { job, record } = this;
    if (job.single || this.isAtLimit()) return false;
    if (job.watch) return true;
    const { elsewhere = [], graph } = this.#survey ?? {};
    const running = new Set(elsewhere.flatMap(({ id, claimed_by }) => (claimed_by ? [] : id)));
    const freesAnother = [...(graph?.values() ?? [])].some((blockers) => blockers.some((id) => running.has(id)));
    return record.state !== 'paused' && (freesAnother || record.queue.length > 0);
  }

  conclude(halt: Halt | undefined): void {
    const { record } = this;
    if (!this.job.single) this.next();
    const strangers = record.left.filter(({ id }) => this.#isForAnotherRepository(id));
    for (const { id } of strangers) this.ignore(id);
    if (strangers.length > 0) this.next();
    const isCutShort = record.queue.length > 0 || record.tasks.some(({ message }) => message === halt?.message);
    if (halt && (halt.detail === 'stopped' || isCutShort))
      Object.assign(record, { state: halt.detail, message: halt.message });
    else if (record.state !== 'paused') Object.assign(record, { state: 'finished', message: this.#lastWord() });
    // What lies past a limit that the user set was never asked for.
    if (this.isAtLimit()) record.left = record.left.filter(({ proposed }) => proposed);
    record.queue = [];
  }

  #lastWord(): string {
    const { tasks, left } = this.record;
    if (tasks.length + left.length > 0) return 'Finished.';
    const elsewhere = this.#survey?.elsewhere.map(({ id }) => id).reverse() ?? [];
    return elsewhere.length > 0
      ? `Others are at work on task ${oneLine(elsewhere.join(', '), 80)}.`
      : 'It found no task to take. See `taskgate ready`.';
  }

  #isForAnotherRepository(id: number): boolean {
    try {
      return isForAnotherRepository(readTask(resolveTask(this.job, id)), this.job);
    } catch {
      // It is listed with what is wrong with its file.
      return false;
    }
  }

  #listLeft({ open, elsewhere, whyWaiting }: Survey): void {
    const accounted = new Set([...this.record.tasks, ...elsewhere].map(({ id }) => id));
    const left = open.filter(({ id }) => !accounted.has(id) && !this.#ignored.has(id)).reverse();
    const isProposed = (row: Row): boolean => row.status_detail === PROPOSED;
    const nextFor = (row: Row): string | null => {
      if (isProposed(row)) return `taskgate set-status ${row.id} planned`;
      if (row.status_detail === 'awaiting_landing') return `taskgate land ${row.id}`;
      return row.status !== 'planned' || this.#setBack.has(row.id) ? `taskgate show ${row.id}` : null;
    };
    this.record.left_count = left.filter((row) => !isProposed(row)).length;
    this.record.left = [
      ...left.filter((row) => !isProposed(row)).slice(0, MAX_LISTED),
      ...left.filter(isProposed).slice(-MAX_LISTED),
    ].map((row) => ({
      id: row.id,
      title: row.title,
      next: nextFor(row),
      proposed: isProposed(row),
      reason: this.#setBack.get(row.id)?.reason ?? whyWaiting(row),
    }));
  }
}
