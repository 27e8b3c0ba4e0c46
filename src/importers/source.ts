import { asTaskgateError } from '../core/errors.ts';

export const FORMATS = [
  'taskgate',
  'kanban-agent',
  'backlog-md',
  'beads',
  'task-master',
  'claude-code',
  'wood-fired-tasks',
] as const;

/** One backlog as it was read, before anything is known of the workspace. */
export type Source = {
  format: (typeof FORMATS)[number];
  path: string;
  tasks: Incoming[];
  projects: { slug: string; files: Files }[];
  /** A record is `unreadable` if it was meant to be a task. The others are not work, or are repeats. */
  skipped: { record: string; reason: string; unreadable: boolean }[];
  warnings: string[];
};

/** Content by path inside a folder. */
export type Files = Record<string, string | Buffer>;

export type Edges<Id> = { blocked_by: Id[]; parent?: Id | undefined; discovered_from?: Id | undefined };

/** A task in its source's terms: the edges name ids of that source. */
export type Incoming = Edges<string> & {
  id: string;
  title: string;
  warnings: string[];
  /** Where two tasks share an id, edges mean the one that is not shadowed. */
  shadowed?: boolean;
  /** Only our own export knows these. */
  native?: { uid: string; number: number };
  render(place: Place): { name: string; files: Files };
};

/** What the workspace makes of an incoming task. */
export type Place = Edges<number> & {
  root: string;
  actor: string;
  id: number;
  uid: string;
  imported_from: string | undefined;
  warnings: string[];
};

export function newSource(format: Source['format'], path: string): Source {
  return { format, path, tasks: [], projects: [], skipped: [], warnings: [] };
}

export function skip(source: Source, record: string, reason: string): void {
  source.skipped.push({ record, reason, unreadable: false });
}

/** One bad record is named, and hides no other. */
export function tryRecord(source: Pick<Source, 'path' | 'skipped'>, record: string, read: () => void): void {
  try {
    read();
  } catch (thrown) {
    const error = asTaskgateError(thrown);
    if (error.code === 'internal_error') throw error;
    const reason = error.message.replace(`${source.path}/`, '').replace(`${record}: `, '');
    source.skipped.push({ record, reason, unreadable: true });
  }
}
