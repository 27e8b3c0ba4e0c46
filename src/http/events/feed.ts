import { setImmediate } from 'node:timers/promises';
import type { Hosted } from '../../access/workspaces.ts';
import type { Untouched } from '../../tasks/rows.ts';
import { bare, describe, type Event } from './describe.ts';
import type { Subject } from './subjects.ts';
import { WorkspaceWatch } from './workspace-watch.ts';

/** One command writes several files, and this gathers them into one event. */
const GATHER_MS = 20;
const RECONCILE_MS = 200;
const KEPT_EVENTS = 2000;
/** Past this many at once, reading the list afresh is quicker for everyone. */
const MAX_BATCH = 500;
/** Linux drops notices without a word once 16,384 are waiting. */
const NEAR_OVERFLOW = 8000;
/** Covers a change that was made but not yet announced, and file systems that keep whole seconds. */
const CLOCK_SLACK_MS = 2000;

/** Ids are microseconds of the clock, so that a later server can tell from the files what a reader has missed. */
export type Numbered = Event & { id: number };

type Followed = { workspace: Hosted; watch: WorkspaceWatch; pending: Subject[]; notices: number };

/** Turns changes to the files into one bounded log. A reader holds only its place in it. */
export class Feed {
  readonly listeners = new Set<() => void>();
  readonly #followed = new Map<string, Followed>();
  #log: Numbered[] = [];
  #listing = '';
  #lastId = Date.now() * 1000;
  /** The log holds every event after this id. */
  #floor = this.#lastId;
  #gathering: NodeJS.Timeout | undefined;
  #reconciling: NodeJS.Timeout | undefined;

  constructor(private readonly workspaces: () => Hosted[]) {}

  get lastId(): number {
    return this.#lastId;
  }

  start(): void {
    this.#reconcile();
    this.#reconciling = setInterval(() => this.#reconcile(), RECONCILE_MS);
  }

  close(): void {
    clearInterval(this.#reconciling);
    clearTimeout(this.#gathering);
    for (const { watch } of this.#followed.values()) watch.close();
  }

  /** The events after an id, or undefined if the log does not reach that far. */
  after(id: number): Numbered[] | undefined {
    if (id < this.#floor || id > this.#lastId) return undefined;
    return this.#log.slice(this.#log.findLastIndex((event) => event.id <= id) + 1);
  }

  /** For a reader whose last event is not in the log. */
  missedSince(id: number): Event[] {
    if (!(id > 0 && id < this.#floor)) return [bare('reset')];
    const missed = [...this.#followed.values()].flatMap(({ workspace, watch }) => {
      const { subjects, mayHaveRemovals } = watch.changedSince(id / 1000 - CLOCK_SLACK_MS);
      return [...eventsFor(workspace, subjects), ...(mayHaveRemovals ? [bare('reset', workspace.name)] : [])];
    });
    return [bare('workspaces'), ...missed];
  }

  async untouchedIn(root: string): Promise<Untouched | undefined> {
    // A whole turn of the event loop reads the notices of every write that came before the request.
    for (let turn = 0; turn < 2; turn++) await setImmediate();
    const watch = this.#followed.get(root)?.watch;
    watch?.checkRoot();
    return watch?.untouched.current();
  }

  #reconcile(): void {
    for (const { watch } of this.#followed.values()) watch.checkRoot();
    let all: Hosted[];
    try {
      all = this.workspaces();
    } catch {
      // Every request reports a damaged register. Meanwhile the workspaces that we know are still followed.
      return;
    }
    const listing = JSON.stringify(all);
    if (listing === this.#listing) return;
    for (const [root, { watch }] of this.#followed) {
      if (all.some((workspace) => workspace.root === root)) continue;
      watch.close();
      this.#followed.delete(root);
    }
    for (const workspace of all) {
      const watch = this.#followed.get(workspace.root)?.watch ?? this.#watch(workspace.root);
      this.#followed.set(workspace.root, {
        pending: [],
        notices: 0,
        ...this.#followed.get(workspace.root),
        workspace,
        watch,
      });
    }
    if (this.#listing) this.#publish([bare('workspaces')]);
    this.#listing = listing;
  }

  #watch(root: string): WorkspaceWatch {
    return new WorkspaceWatch(root, (subject) => {
      const followed = this.#followed.get(root);
      if (!followed) return;
      if (++followed.notices >= NEAR_OVERFLOW) followed.watch.untouched.forget();
      if (subject?.event === 'task') followed.watch.untouched.touch(`${subject.key}`);
      if (subject) followed.pending.push(subject);
      this.#gathering ??= setTimeout(() => this.#flush(), GATHER_MS);
    });
  }

  #flush(): void {
    this.#gathering = undefined;
    for (const followed of this.#followed.values()) {
      const { workspace, pending, notices } = followed;
      Object.assign(followed, { pending: [], notices: 0 });
      if (notices >= NEAR_OVERFLOW) {
        followed.watch.close();
        followed.watch = this.#watch(workspace.root);
      }
      this.#publish(notices >= NEAR_OVERFLOW ? [bare('reset', workspace.name)] : eventsFor(workspace, pending));
    }
  }

  #publish(events: Event[]): void {
    if (events.length === 0) return;
    for (const event of events) {
      this.#lastId = Math.max(this.#lastId + 1, Date.now() * 1000);
      this.#log.push({ ...event, id: this.#lastId });
    }
    this.#floor = this.#log.splice(0, this.#log.length - KEPT_EVENTS).at(-1)?.id ?? this.#floor;
    for (const listener of this.listeners) listener();
  }
}

function eventsFor(workspace: Hosted, subjects: Subject[]): Event[] {
  const distinct = [...new Map(subjects.map((subject) => [`${subject.event}/${subject.key}`, subject])).values()];
  if (distinct.length > MAX_BATCH) return [bare('reset', workspace.name)];
  return distinct.map((subject) => describe(workspace, subject));
}
