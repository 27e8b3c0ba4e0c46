import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { inTurn } from '../store/race.ts';
import { deleteOtherDrafts } from '../store/update.ts';
import {
  ancestorsOf,
  buildGraph,
  chainBetween,
  describeCycle,
  lookupIn,
  MAX_PARENT_DEPTH,
  type Node,
} from './graph.ts';
import { discardOtherDrafts, removeIfEmpty } from './publish.ts';
import { allRows } from './rows.ts';

/**
 * Runs a change to one task's edges (or, with no folder, a creation) so that two of them cannot close a cycle between
 * them. `work` calls `assertAcyclic` while it holds its draft. That leaves a marker and takes the draft from everyone
 * else who left one, so of two writers at least one starts again, or sees the other's edge.
 */
export function changeEdges<T>(
  root: string,
  folder: string | undefined,
  work: (assertAcyclic: (changed: Node) => void) => Promise<T>,
): Promise<T> {
  const markers = join(root, 'tasks/.edges');
  let own = '';
  const announce = (): void => {
    own = `${Math.random().toString(36).slice(2)}.${folder ?? ''}`;
    // Another writer may remove the folder of markers while it is still empty.
    while (!existsSync(join(markers, own)) && existsSync(root))
      unlessMissing(() => mkdirSync(join(markers, own), { recursive: true }));
    for (const marker of unlessMissing(() => readdirSync(markers)) ?? []) {
      const theirs = marker.slice(marker.indexOf('.') + 1);
      // Writers of the same file already overtake each other.
      if (theirs === (folder ?? '')) continue;
      unlessMissing(() =>
        theirs ? deleteOtherDrafts(join(root, 'tasks', theirs, 'task.md')) : discardOtherDrafts(root),
      );
      removeIfEmpty(join(markers, marker));
    }
  };
  return inTurn(markers, () =>
    work((changed) => {
      announce();
      assertAcyclic(allRows({ root }), changed);
    }).finally(() => [join(markers, own), markers].map(removeIfEmpty)),
  );
}

/** Refuses only a cycle that the change would close, so that one made by hand does not stop other work. */
export function assertAcyclic(nodes: Node[], changed: Node): void {
  const changedNodes = [...nodes.filter(({ id }) => id !== changed.id), changed];
  const [before, after] = [buildGraph(nodes), buildGraph(changedNodes)];
  for (const [id, waits] of after) {
    const known = new Set(before.get(id));
    for (const other of waits.filter((other) => !known.has(other))) {
      const back = chainBetween(after, other, id);
      if (!back) continue;
      const cycle = [id, ...back];
      const message = `That would close a cycle, in which each task waits on the next: ${describeCycle(cycle)}. Remove one of the other edges first.`;
      throw new TaskgateError('dependency_cycle', message, { cycle });
    }
  }
  if (ancestorsOf(changed, lookupIn(changedNodes)).length > MAX_PARENT_DEPTH) {
    throw new TaskgateError(
      'validation_error',
      `Parents nest at most ${MAX_PARENT_DEPTH} deep. Choose a higher parent.`,
    );
  }
}
