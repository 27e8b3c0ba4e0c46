import { PRIORITIES } from '../../tasks/fields.ts';
import { type Graph, wavesOf } from '../../tasks/graph.ts';
import type { Row } from '../../tasks/rows.ts';

/** How often a ready task may be passed by tasks that were added after it was ready, before it goes first. */
export const PATIENCE = 8;

type Ranked = Pick<Row, 'id' | 'priority'>;

/** For each task, how many tasks lie on the longest chain that starts with it. */
export function chainLengths(graph: Graph): Map<number, number> {
  const lengths = new Map<number, number>();
  for (const id of wavesOf(graph).waves.flat().reverse()) {
    const length = lengths.get(id) ?? 1;
    lengths.set(id, length);
    for (const blocker of graph.get(id) ?? []) lengths.set(blocker, Math.max(lengths.get(blocker) ?? 1, length + 1));
  }
  return lengths;
}

/** The order in which ready tasks start. It remembers who was passed over, so that new arrivals cannot starve them. */
export class StartOrder {
  readonly #waiting = new Map<number, { newestThen: number; passed: number }>();

  /** `newest` is the highest task number that exists now. */
  sort<Item extends Ranked>(ready: Item[], chains: Map<number, number>, newest: number): Item[] {
    for (const { id } of ready) if (!this.#waiting.has(id)) this.#waiting.set(id, { newestThen: newest, passed: 0 });
    const rank = ({ id, priority }: Item): number[] =>
      (this.#waiting.get(id)?.passed ?? 0) >= PATIENCE
        ? [-1, 0, id]
        : [PRIORITIES.indexOf(priority), -(chains.get(id) ?? 1), id];
    const ranked = ready.map((item) => ({ item, rank: rank(item) }));
    ranked.sort((a, b) => a.rank.map((part, index) => part - (b.rank[index] ?? 0)).find(Boolean) ?? 0);
    return ranked.map(({ item }) => item);
  }

  started(id: number): void {
    this.#waiting.delete(id);
    for (const other of this.#waiting.values()) if (id > other.newestThen) other.passed++;
  }
}
