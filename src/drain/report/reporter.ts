import { identify } from '../../process/identity.ts';
import { addSpent, type Spent, spentBy } from '../../runs/decide/budget.ts';
import { readJournal } from '../../runs/records/journal.ts';
import type { Boundary } from '../../runs/records/launch.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { summarise } from '../../runs/report/summary.ts';
import { foldersNumbered } from '../../tasks/folders.ts';
import { locate, type Task, type TaskLocation } from '../../tasks/task.ts';
import type { Job } from '../job.ts';
import { writePage } from './page.ts';
import {
  type DrainRecord,
  drainLiveness,
  type Entry,
  inheritDrain,
  readDrain,
  readDrains,
  runningDrains,
  writeDrain,
} from './record.ts';

const SAVE_EVERY_MS = 400;
const NOTHING_SPENT: Spent = { seconds: 0, tokens: null, cost_usd: null };

/** Keeps a drain's record and its page current. */
export class Reporter {
  readonly record: DrainRecord;
  #saved = '';
  #savedAt = 0;
  #pagedAt = Number.NEGATIVE_INFINITY;
  #isPageStale = false;
  #neighbours: string[];

  constructor(
    private readonly job: Job,
    boundary: Boundary,
  ) {
    const killed = inheritDrain(job);
    const { id, origin, branch, command, bounds, concurrency, watch, budget } = job;
    this.record = {
      id,
      boundary,
      branch,
      command,
      bounds,
      within_waves: job.scope.ids,
      concurrency,
      watch,
      budget,
      supervisor: identify(process.pid),
      repository: origin.worktree,
      single: !!job.single,
      state: 'running',
      message: killed ? 'Continuing a drain that was interrupted.' : 'Running.',
      started_ms: killed?.started_ms ?? Date.now(),
      ended_ms: null,
      spent: NOTHING_SPENT,
      tasks: killed?.tasks ?? [],
      queue: [],
      landing_queue: [],
      left: [],
      left_count: 0,
      problems: [],
    };
    this.#neighbours = runningDrains(job.root).map((drain) => drain.id);
    this.reread(({ outcome }) => outcome === 'running');
    this.save(true);
  }

  /** A task that comes back within one drain keeps its one entry. */
  open(task: Task): Entry {
    const fresh = { outcome: 'running' as const, title: task.title, detail: null, message: 'Starting', next: null };
    const known = this.record.tasks.find(({ id }) => id === task.id);
    if (known) return Object.assign(known, fresh);
    const blank = {
      spans: [],
      rounds: 0,
      verdict: null,
      audit: null,
      commit: null,
      branch: null,
      spent: NOTHING_SPENT,
    };
    const entry: Entry = { id: task.id, ...fresh, ...blank, earlier_runs: readJournal(task).runs.length };
    this.record.tasks.push(entry);
    return entry;
  }

  seat(entry: Entry, slot: number | undefined): void {
    const last = entry.spans.at(-1);
    if (last?.to === null && last.slot === slot) return;
    if (last?.to === null) last.to = Date.now();
    if (slot !== undefined) entry.spans = [...entry.spans.slice(-20), { slot, from: Date.now(), to: null }];
  }

  count(entry: Entry, task: TaskLocation): void {
    entry.spent = spentBy(readJournal(task).runs.slice(entry.earlier_runs));
  }

  /** Fills an entry from the task's own records. */
  close(entry: Entry, task: TaskLocation): void {
    const { status, status_detail, message, next, rounds, verdict, landed } = summarise(task);
    const { ending, landing } = readLaunch(task) ?? {};
    const outcome = status === 'cancelled' ? status : (ending?.status ?? 'blocked');
    Object.assign(entry, { outcome, message, next, rounds, verdict });
    entry.detail = outcome === 'blocked' ? (ending?.detail ?? status_detail ?? 'interrupted') : null;
    entry.audit = landed?.audit ?? null;
    entry.commit = landed?.commit ?? null;
    entry.branch = (!landed && landing?.kept?.branch) || null;
    this.seat(entry, undefined);
    this.count(entry, task);
  }

  /** For entries whose tasks have gone on without this drain. */
  reread(isStale: (entry: Entry) => boolean): void {
    for (const entry of this.record.tasks.filter(isStale)) {
      const [folder] = foldersNumbered(this.job.root, entry.id);
      if (folder) this.close(entry, locate(this.job.root, folder));
    }
  }

  total(live: (Spent | undefined)[]): Spent {
    this.record.spent = [...this.record.tasks.map(({ spent }) => spent), ...live].reduce<Spent>(
      (sum, more) => addSpent(sum, more),
      NOTHING_SPENT,
    );
    return this.record.spent;
  }

  /** Unless it must be now, a change waits its turn, so that a long drain does not spend its time on its report. */
  save(now = false): void {
    const { record, job } = this;
    if (!now && performance.now() - this.#savedAt < SAVE_EVERY_MS) return;
    const text = JSON.stringify(record);
    if (text !== this.#saved) {
      writeDrain(job.root, record);
      this.#saved = text;
      this.#savedAt = performance.now();
      this.#isPageStale = !job.single;
    }
    if (this.#isPageStale) this.#refreshPage();
  }

  #refreshPage(): void {
    const { record, job } = this;
    if (record.ended_ms !== null) this.#neighbours = this.#overlapping();
    else if (performance.now() - this.#pagedAt < SAVE_EVERY_MS) return;
    writePage(job.root, [...this.#neighbours.flatMap((id) => readDrain(job.root, id) ?? []), record]);
    this.#pagedAt = performance.now();
    this.#isPageStale = false;
  }

  #overlapping(): string[] {
    const { id, started_ms } = this.record;
    const overlaps = (other: DrainRecord): boolean =>
      other.ended_ms ? other.ended_ms > started_ms : drainLiveness(other) === 'alive';
    return readDrains(this.job.root).flatMap((other) =>
      other.id !== id && !other.single && overlaps(other) ? other.id : [],
    );
  }
}
