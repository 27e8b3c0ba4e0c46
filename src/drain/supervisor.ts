import { setImmediate } from 'node:timers/promises';
import { Alarm } from '../core/alarm.ts';
import { asTaskgateError, hasCode } from '../core/errors.ts';
import { exhaustion } from '../runs/decide/budget.ts';
import { finishCompletion } from '../runs/launch/settle.ts';
import { type Boundary, blocked, type Halt } from '../runs/records/launch.ts';
import { readLaunch } from '../runs/records/runner-file.ts';
import type { Owner } from '../runs/watch/owner.ts';
import { takeTask } from '../runs/watch/take.ts';
import { resolveTask } from '../tasks/resolve.ts';
import { readTask, type Task } from '../tasks/task.ts';
import { tidyLanded } from './checkout/clean.ts';
import { readControl } from './control.ts';
import { DRAIN_HALTS } from './halts.ts';
import type { Job } from './job.ts';
import { Pusher } from './landing/push.ts';
import { LandingQueue } from './landing/turn.ts';
import { isForAnotherRepository, planIsolated } from './plan.ts';
import { announce } from './report/announce.ts';
import { Events } from './report/events.ts';
import type { Entry } from './report/record.ts';
import { Reporter } from './report/reporter.ts';
import { Agenda } from './schedule/agenda.ts';
import { Slots } from './schedule/slots.ts';
import { workTask, type Yard } from './work.ts';

const TICK_MS = 250;
const SURVEY_EVERY_MS = 1000;
/** Tasks that wait for a quota hold no slot, and each still holds a checkout. */
const MAX_OPEN_PER_SLOT = 3;

/** The process that works a backlog. It owns each of its tasks as a watcher would, and keeps nothing that they lack. */
export class Supervisor {
  readonly #alarm = new Alarm();
  readonly #active = new Map<number, Owner>();
  readonly #yard: Yard;
  readonly #agenda: Agenda;
  readonly #pusher: Pusher;
  #stopping = false;
  #surveyedAt = Number.NEGATIVE_INFINITY;
  /** The tasks that have ended and are being tidied away. */
  #ending = 0;

  constructor(
    private readonly job: Job,
    private readonly boundary: Boundary,
  ) {
    const reporter = new Reporter(job, boundary);
    const events = new Events(job);
    this.#yard = {
      slots: new Slots(job.concurrency),
      queue: new LandingQueue(),
      reporter,
      events,
      brake: () => this.#brake(),
      wake: () => this.#lookAgain(),
    };
    this.#agenda = new Agenda(job, reporter.record, this.#active);
    this.#pusher = new Pusher(job, reporter.record, events);
  }

  stop(): void {
    this.#stopping = true;
    this.#alarm.ring();
  }

  async run(underWay: () => void): Promise<void> {
    const { reporter, events } = this.#yard;
    // The drain that this one continues may have been killed between a landing and its push.
    if (reporter.record.tasks.some(({ commit }) => commit)) this.#pusher.push();
    try {
      for (let isFirst = true; ; isFirst = false) {
        this.#obey();
        const isDue = performance.now() - this.#surveyedAt >= SURVEY_EVERY_MS;
        if (isDue) await this.#fillSlots();
        this.#report();
        if (isFirst) underWay();
        if (isDue && this.#isOver()) break;
        await this.#alarm.sleep(TICK_MS);
      }
      this.#agenda.conclude(this.#brake());
    } catch (error) {
      Object.assign(reporter.record, { state: 'failed', message: asTaskgateError(error).message });
      for (const owner of this.#active.values()) owner.stop(DRAIN_HALTS.stopped);
      while (this.#active.size > 0) await this.#alarm.sleep(TICK_MS);
      throw error;
    } finally {
      await this.#pusher.finish();
      reporter.record.ended_ms = Date.now();
      reporter.total([]);
      announce.drainEnded(events, reporter.record);
      reporter.save(true);
      await events.delivered();
    }
  }

  #obey(): void {
    const { slots, reporter } = this.#yard;
    const { stop, concurrency = this.job.concurrency } = readControl(this.job.root, this.job.id);
    if (concurrency > slots.size || (stop && !this.#stopping)) this.#lookAgain();
    slots.size = concurrency;
    reporter.record.concurrency = concurrency;
    this.#stopping ||= !!stop;
    const halt = this.#brake();
    // With the budget spent, a task that needs only its checks and its landing still gets them.
    for (const owner of this.#active.values())
      if (halt && (this.#stopping || owner.spentInRun?.seconds)) owner.stop(halt);
  }

  #brake(): Halt | undefined {
    if (this.#stopping) return DRAIN_HALTS.stopped;
    const { budget, settings } = this.job;
    const spent = this.#yard.reporter.total([...this.#active.values()].map(({ spentInRun }) => spentInRun));
    const limits = {
      ...settings.limits,
      time: budget.time ?? Infinity,
      tokens: budget.tokens,
      cost_usd: budget.cost_usd,
    };
    return exhaustion(spent, limits) ? DRAIN_HALTS.budget_spent : undefined;
  }

  async #fillSlots(): Promise<void> {
    const { slots, reporter } = this.#yard;
    this.#surveyedAt = performance.now();
    const candidates = this.#agenda.next();
    // A person or another drain may have finished what this one left blocked.
    reporter.reread(({ id, outcome }) => outcome === 'blocked' && this.#agenda.isClosed(id));
    for (const { id, isNew } of candidates) {
      if (this.#brake() || slots.free <= 0 || this.#active.size >= slots.size * MAX_OPEN_PER_SLOT) return;
      if (isNew && (slots.isHeld(this.job.author?.name ?? '') || this.#agenda.isAtLimit())) continue;
      try {
        await this.#start(readTask(resolveTask(this.job, id)));
      } catch (error) {
        if (this.job.single) throw error;
        if (!hasCode(error, 'already_running')) this.#agenda.refused(id, asTaskgateError(error).message);
      }
    }
  }

  async #start(found: Task): Promise<void> {
    const { slots, reporter, events } = this.#yard;
    if (isForAnotherRepository(found, this.job) && !this.job.single) return this.#agenda.ignore(found.id);
    const task = await finishCompletion(found, this.job.actor);
    if (task.status === 'completed' && readLaunch(task)?.ending?.status === 'completed')
      return this.#close(task, reporter.open(task), { wasOurs: false });
    if (!this.#agenda.isStillDue(task)) return;

    const owner = await takeTask(task, planIsolated(task, this.job), { ...this.boundary, shared: true });
    const entry = reporter.open(task);
    this.#active.set(task.id, owner);
    this.#agenda.started(task.id);
    slots.tryTake(task.id);
    reporter.seat(entry, slots.slotOf(task.id));
    void workTask(owner, entry, this.#yard)
      // The error is in the task's records, if anything could be written at all.
      .catch(() => {})
      .then(() => this.#close(task, entry, { wasOurs: true }))
      .catch((error) => reporter.record.problems.push(`Task ${task.id}: ${asTaskgateError(error).message}`));
    announce.taskStarted(events, entry);
    reporter.save(true);
  }

  async #close(task: Task, entry: Entry, { wasOurs }: { wasOurs: boolean }): Promise<void> {
    const { slots, reporter, events } = this.#yard;
    this.#ending++;
    try {
      slots.release(task.id);
      reporter.close(entry, task);
      const ending = readLaunch(task)?.ending ?? blocked('engine_error', entry.message);
      const { isNews, pause } = wasOurs
        ? await this.#agenda.ended(task.id, ending)
        : { isNews: true, pause: undefined };
      if (isNews) announce.taskEnded(events, entry);
      if (pause) events.emit({ event: 'drain_paused', message: pause });
      if (entry.commit) this.#pusher.push();
    } finally {
      this.#active.delete(task.id);
      this.#lookAgain();
      // The next task starts first: removing a large checkout takes a while.
      await setImmediate();
      await tidyLanded(task).finally(() => {
        this.#ending--;
        if (this.#active.size === 0) this.#lookAgain();
      });
    }
  }

  #lookAgain(): void {
    this.#surveyedAt = Number.NEGATIVE_INFINITY;
    this.#alarm.ring();
  }

  #report(): void {
    const { reporter, queue } = this.#yard;
    reporter.record.landing_queue = queue.waiting.map(({ task }) => task.id);
    reporter.save();
  }

  #isOver(): boolean {
    if (this.#active.size > 0 || this.#ending > 0 || this.#surveyedAt === Number.NEGATIVE_INFINITY) return false;
    return !!this.#brake() || !this.#agenda.expectsMore();
  }
}
