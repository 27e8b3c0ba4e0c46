import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { syncDirectory as syncPath } from '../store/write.ts';
import { type Turn, withNextNumber } from '../tasks/publish.ts';
import { foldersOf } from './native/files.ts';
import type { Planned, SourcePlan } from './plan.ts';
import { RESERVATION_FILE, type Reservation, removeFulfilled, takenAmong } from './reservations.ts';
import type { Files } from './source.ts';

type Folder = { uid: string; name: string; files: Files };
export type Decision = { plans: SourcePlan[]; reservations: Reservation[] };

/** Any other new task makes the batch in hand start again, so batches are short. */
const BATCH = 100;

/**
 * Writes the planned tasks, highest number first, each whole or not at all. Until the last is there, an edge to a
 * missing task holds its dependent back. `decide` is asked again after a lost race.
 */
export async function publishTasks(
  root: string,
  actor: string,
  decide: (firstId: number) => Decision,
  onProgress: (done: number, total: number) => void,
): Promise<SourcePlan[]> {
  const render = ({ task, status: _status, ...place }: Planned): Folder => ({
    uid: place.uid,
    ...task.render({ root, actor, ...place }),
  });
  let decision: Decision = { plans: [], reservations: [] };
  let queue: Planned[] = [];
  const ours = new Set<string>();
  await withNextNumber(root, (turn) => {
    decision = decide(turn.freeId);
    queue = decision.plans.flatMap(({ added }) => added).sort((a, b) => b.id - a.id);
    const [highest] = queue;
    if (!highest || isReserved(highest, decision.reservations)) return;
    const { uid, name, files } = render(highest);
    const numbers = queue.map(({ uid, id }): [string, number] => [uid, id]);
    publish(root, turn, [{ uid, name, files: { ...files, [RESERVATION_FILE]: JSON.stringify(numbers) } }], ours);
    decision.reservations.push({ path: join(root, 'tasks', name, RESERVATION_FILE), numbers });
    return [name];
  });

  for (let done = 0; done < queue.length; done += BATCH) {
    onProgress(done, queue.length);
    const batch = queue.slice(done, done + BATCH);
    await withNextNumber(root, (turn) => {
      const taken = takenAmong(root, new Set(batch.map(({ id }) => id)));
      return publish(root, turn, batch.filter(({ id }) => !taken.has(id)).map(render), ours);
    });
    // A server answers its other callers between batches.
    await nextTurn();
  }
  removeFulfilled(root, decision.reservations);
  // What a racing import wrote counts as already here.
  return decision.plans.map((plan) => {
    const added = plan.added.filter(({ uid }) => ours.has(uid));
    return { ...plan, added, unchanged: plan.unchanged + plan.added.length - added.length };
  });
}

function isReserved(task: Planned, reservations: Reservation[]): boolean {
  return reservations.some(({ numbers }) => numbers.some(([uid, id]) => uid === task.uid && id === task.id));
}

/** Syncing after all the writes lets the file system commit them together, in a fraction of the time. */
function publish(root: string, { draft, announce }: Turn, folders: Folder[], published: Set<string>): string[] {
  const names = folders.map(({ name }) => name);
  announce(names);
  const written: string[] = [];
  for (const { name, files } of folders) {
    const dirs = ['', ...new Set(Object.keys(files).flatMap(foldersOf))].map((dir) => join(draft, name, dir));
    // Never recursive: a draft that another writer took away must stay gone.
    for (const dir of dirs) mkdirSync(dir);
    for (const [path, content] of Object.entries(files)) {
      writeFileSync(join(draft, name, path), content, { flag: 'wx' });
      written.push(join(draft, name, path));
    }
    written.push(...dirs);
  }
  for (const path of written) syncPath(path);
  for (const { uid, name } of folders) {
    renameSync(join(draft, name), join(root, 'tasks', name));
    published.add(uid);
  }
  syncPath(join(root, 'tasks'));
  return names;
}
