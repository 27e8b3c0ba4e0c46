import { timestamp } from '../core/time.ts';
import { appendInFolder, readObjects } from '../store/lines.ts';
import { readCache, writeCache } from '../workspace/cache.ts';
import { readStamp, type Stamp } from './stamp.ts';
import type { Task, TaskFile, TaskLocation } from './task.ts';

export const LINK_KINDS = ['issue', 'pr', 'branch', 'commit', 'decision', 'other'] as const;

export type Changes = Record<string, { from?: unknown; to?: unknown }>;

export type Event =
  | { kind: 'created' }
  | { kind: 'edit' | 'claim' | 'release'; changes: Changes; reason?: string | undefined; via?: string | undefined }
  | { kind: 'hand_edit'; count: number }
  | { kind: 'note'; text: string }
  | { kind: 'link'; link_kind: (typeof LINK_KINDS)[number]; target: string; title?: string | undefined };

export type HistoryEntry = Event & { at: string; actor: string };

/** A change to task.md is recorded before it is made, naming its own write and the one that it replaces. */
export type HistoryRecord = HistoryEntry & { write?: string; follows?: string | null };

/** What happened to a task, oldest first, each entry with the revision that it led to. */
export function readHistory(file: TaskFile): (HistoryEntry & { revision: number })[] {
  const { task } = file;
  const records = readRecords(task);
  const stamp = readStamp(file.text);
  // A write took effect if task.md bears its name, or a later writer found it there. Others lost a race or died.
  const effective = new Set([
    stamp.write ?? records.findLast((record) => record.write)?.write,
    ...records.map(({ follows }) => follows),
  ]);
  const { count, remember } = unrecordedEdits(task, stamp);
  remember?.();
  const entries: HistoryRecord[] = [
    { at: task.created_at ?? task.date ?? '', actor: task.creator ?? 'unknown', kind: 'created' },
    // A merge puts one branch's lines before the other's.
    ...records
      .filter((record) => !record.write || effective.has(record.write))
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    ...(count > 0 ? [{ at: '', actor: 'unknown', kind: 'hand_edit' as const, count }] : []),
  ];
  let revision = 0;
  return entries.map(({ write: _write, follows: _follows, ...entry }) => {
    revision += entry.kind === 'hand_edit' ? entry.count : 1;
    return { revision, ...entry };
  });
}

export function revisionOf(file: TaskFile): number {
  return readHistory(file).at(-1)?.revision ?? 1;
}

/** Notes and links leave task.md alone, so that two branches can add them to one task. */
export function addToHistory(location: TaskLocation, actor: string, event: Event): void {
  // Git's union merge would keep one of two equal lines.
  appendRecords(location, [{ at: timestamp(), actor, ...event, nonce: Math.random().toString(36).slice(2, 8) }]);
}

export function appendRecords({ dir }: TaskLocation, records: object[]): void {
  appendInFolder(`${dir}/history.jsonl`, records.map((record) => JSON.stringify(record)).join('\n'));
}

export function readRecords({ dir }: TaskLocation): HistoryRecord[] {
  return readObjects(`${dir}/history.jsonl`).flatMap(({ nonce: _nonce, ...record }) =>
    isRecord(record) ? [record] : [],
  );
}

/**
 * How often task.md was edited by hand since its stamp. The file shows only that it was; the cache remembers which
 * version was last seen, so that a second edit raises the revision again. Whoever reports a revision must `remember`.
 */
export function unrecordedEdits(task: Task, { write, sum, intact }: Stamp): { count: number; remember?(): void } {
  const name = `edits/${task.folder}`;
  const [seenSum, seenCount] = readCache(task.root, name, `${write}`)?.split(' ') ?? [];
  if (seenSum === sum) return { count: Number(seenCount) };
  if (seenSum === undefined && intact) return { count: 0 };
  const neverStamped = write === null && task.created_at === null;
  const count = seenSum === undefined ? Number(!neverStamped) : Number(seenCount) + 1;
  return { count, remember: () => writeCache(task.root, name, `${write}`, `${sum} ${count}`) };
}

function isRecord(record: Record<string, unknown>): record is HistoryRecord {
  const { at, actor, kind, changes, count, text, target } = record;
  if (typeof at !== 'string' || typeof actor !== 'string') return false;
  if (kind === 'note' || kind === 'link') return typeof (kind === 'note' ? text : target) === 'string';
  if (kind === 'hand_edit') return Number.isInteger(count);
  return ['edit', 'claim', 'release'].includes(`${kind}`) && typeof changes === 'object' && changes !== null;
}
