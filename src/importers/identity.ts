import { digest } from '../core/ids.ts';
import type { Row } from '../tasks/rows.ts';
import { originText, readOrigin } from './origin.ts';
import type { Incoming, Source } from './source.ts';

/** A task that is in the workspace, or that this import will put there. */
export type Known = { id: number; uid: string; imported_from?: string | null | undefined };

export type Recognised = {
  identify(task: Incoming): { uid: string; imported_from: string | undefined };
  /** The task that an earlier import made of a record. */
  earlier: Map<Incoming, Known & { retitled: boolean }>;
  /** Also finds tasks that have since left the source. */
  byId(id: string): Known | undefined;
};

/**
 * Works out which records were imported before. Ids such as `1` recur in every project and a folder may move, so
 * neither says which backlog this is. Each task's uid is a hash of its original id and title: a source is an earlier
 * one if most of the ids that they share still have their titles.
 */
export function recognise(source: Source, known: Known[], name?: string): Recognised {
  const byUid = new Map(known.map((task) => [task.uid, task]));
  const scopes = scopesOf(source, known);
  const place = hash(source.path).slice(0, 6);
  const uidIn = (scope: string, task: Incoming): string =>
    task.native?.uid ?? hash(JSON.stringify([source.format, scope, task.id, task.title]));
  const isThis = ([scope, ids]: [string, Map<string, Known>]): boolean => {
    const shared = source.tasks.filter(({ id }) => ids.has(id));
    const agreed = shared.filter((task) => byUid.has(uidIn(scope, task))).length;
    // In the same place, less is proof enough: one title in three, or a lone task that was renamed.
    return scope.startsWith(place) ? shared.length <= 1 || agreed * 3 >= shared.length : agreed * 2 > shared.length;
  };
  const same = name ? [name] : [...scopes].filter(isThis).map(([scope]) => scope);
  let scope = same[0] ?? place;
  for (let count = 2; same.length === 0 && scopes.has(scope); count++) scope = `${place}-${count}`;

  const byId = (id: string): Known | undefined => same.map((scope) => scopes.get(scope)?.get(id)).find(Boolean);
  const earlier: Recognised['earlier'] = new Map();
  for (const task of source.tasks) {
    const match = (task.native ? [scope] : same).map((scope) => byUid.get(uidIn(scope, task))).find(Boolean);
    if (match) earlier.set(task, { ...match, retitled: false });
  }
  // An id whose task is accounted for under its old title has been reused for a new one.
  const matched = new Set([...earlier.values()].map(({ uid }) => uid));
  for (const task of source.tasks.filter((task) => !earlier.has(task) && !task.shadowed)) {
    const match = byId(task.id);
    if (match && !matched.has(match.uid)) earlier.set(task, { ...match, retitled: true });
  }
  const identify: Recognised['identify'] = (task) => ({
    uid: uidIn(scope, task),
    imported_from: task.native ? undefined : originText({ format: source.format, id: task.id, scope }),
  });
  return { identify, earlier, byId };
}

/** The rows in order of number. One that was written by hand, or copied from another, gets a uid from its name. */
export function withUids(rows: Row[]): (Row & { uid: string })[] {
  const seen = new Set<string>();
  return rows.toReversed().map((row) => {
    const uid = row.uid && !seen.has(row.uid) ? row.uid : hash(JSON.stringify([row.slug, row.date, row.title]));
    seen.add(uid);
    return { ...row, uid };
  });
}

function scopesOf({ format }: Source, known: Known[]): Map<string, Map<string, Known>> {
  const scopes = new Map<string, Map<string, Known>>();
  for (const task of known) {
    const origin = readOrigin(task.imported_from);
    if (origin?.format !== format) continue;
    const { id, scope } = origin;
    const ids = scopes.get(scope) ?? new Map<string, Known>();
    scopes.set(scope, ids.has(id) ? ids : ids.set(id, task));
  }
  return scopes;
}

function hash(text: string): string {
  return digest(text).slice(-32);
}
