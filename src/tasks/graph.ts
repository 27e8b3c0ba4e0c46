import { isOpen } from './fields.ts';
import type { Row } from './rows.ts';

export type Node = Pick<Row, 'id' | 'status' | 'blocked_by' | 'parent'>;
export type Lookup = (id: number) => Node | undefined;

/** For each task, the tasks that it waits on: its blockers, its ancestors' blockers, and its children. */
export type Graph = Map<number, number[]>;

export const MAX_PARENT_DEPTH = 50;

export function buildGraph(nodes: Node[]): Graph {
  const lookup = lookupIn(nodes);
  const graph: Graph = new Map(nodes.map(({ id }) => [id, []]));
  for (const node of nodes) {
    graph.get(node.id)?.push(...blockersOf(node, lookup));
    if (node.parent != null) graph.get(node.parent)?.push(node.id);
  }
  return graph;
}

/** Where a merge left two tasks with one number, the unfinished one answers for it. */
export function lookupIn<Item extends Node>(nodes: Item[]): (id: number) => Item | undefined {
  const byId = new Map<number, Item>();
  for (const node of nodes) if (node.status !== 'completed' || !byId.has(node.id)) byId.set(node.id, node);
  return (id) => byId.get(id);
}

/** What holds up a parent holds up its children, unless it is part of that parent's own work. */
export function blockersOf(node: Node, lookup: Lookup): number[] {
  if (node.parent == null) return node.blocked_by ?? [];
  const inherited = ancestorsOf(node, lookup).flatMap((ancestor) =>
    (ancestor.blocked_by ?? []).filter(
      (id) => !ancestorsOf(lookup(id), lookup).some((above) => above.id === ancestor.id),
    ),
  );
  return [...new Set([...(node.blocked_by ?? []), ...inherited])];
}

/** Only completion frees a dependent. A cancelled or missing blocker holds it until the edge is removed. */
export function unmetBlockers(node: Node, lookup: Lookup): { id: number; status: string }[] {
  return blockersOf(node, lookup)
    .map((id) => ({ id, status: lookup(id)?.status ?? 'missing' }))
    .filter(({ status }) => status !== 'completed');
}

export function parentsOfOpenTasks(nodes: Node[]): Set<number | null | undefined> {
  return new Set(nodes.filter(({ parent, status }) => parent != null && isOpen(status)).map(({ parent }) => parent));
}

/** Nearest first. */
export function ancestorsOf(node: Node | undefined, lookup: Lookup): Node[] {
  const ancestors: Node[] = [];
  for (let id = node?.parent; id != null && ancestors.length <= MAX_PARENT_DEPTH; id = ancestors.at(-1)?.parent) {
    const parent = lookup(id);
    if (!parent) break;
    ancestors.push(parent);
  }
  return ancestors;
}

/** Groups of tasks that can run together, in order, and one cycle if any task can never run. Edges that leave the graph are ignored. */
export function wavesOf(graph: Graph): { waves: number[][]; cycle: number[] | undefined } {
  const waiting = new Map<number, number>();
  const dependents = new Map<number, number[]>([...graph.keys()].map((id) => [id, []]));
  for (const [id, waits] of graph) {
    const inside = waits.filter((other) => graph.has(other));
    waiting.set(id, inside.length);
    for (const other of inside) dependents.get(other)?.push(id);
  }
  const isFreed = (id: number): boolean => waiting.set(id, (waiting.get(id) as number) - 1).get(id) === 0;
  const waves: number[][] = [];
  for (let wave = [...graph.keys()].filter((id) => waiting.get(id) === 0); wave.length > 0; ) {
    waves.push(wave.sort((a, b) => a - b));
    wave = wave.flatMap((id) => dependents.get(id)?.filter(isFreed) ?? []);
  }

  // Each task that is left waits on another that is left, so following them must come round.
  const isStuck = (id: number): boolean => Boolean(waiting.get(id));
  const walked = new Set<number>();
  let id = [...graph.keys()].find(isStuck);
  for (; id !== undefined && !walked.has(id); id = graph.get(id)?.find(isStuck)) walked.add(id);
  return { waves, cycle: id === undefined ? undefined : [...[...walked].slice([...walked].indexOf(id)), id] };
}

/** The shortest chain of waiting that leads from one task to another, both included. */
export function chainBetween(graph: Graph, from: number, to: number): number[] | undefined {
  const reachedFrom = new Map<number, number | undefined>([[from, undefined]]);
  for (const id of reachedFrom.keys()) {
    for (const next of graph.get(id) ?? []) if (!reachedFrom.has(next)) reachedFrom.set(next, id);
  }
  if (!reachedFrom.has(to)) return undefined;
  const chain: number[] = [];
  for (let id: number | undefined = to; id !== undefined; id = reachedFrom.get(id)) chain.push(id);
  return chain.reverse();
}

export function describeCycle(cycle: number[]): string {
  return (cycle.length > 20 ? [...cycle.slice(0, 10), '…', ...cycle.slice(-9)] : cycle).join(' → ');
}
