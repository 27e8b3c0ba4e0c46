import { ancestorsOf, blockersOf, type Lookup, lookupIn, MAX_PARENT_DEPTH, type Node } from '../tasks/graph.ts';

/** An edge that was taken off a task. A parent with no cycle was nested too deep. */
export type Cut = { node: Node; kind: 'parent' | 'blocked_by'; target: number; cycle?: (number | '…')[] | undefined };

type Step = { node: Node; untried: number[] };

/** Takes edges off the `added` tasks until none waits on itself. Tasks that were there before are never changed. */
export function breakCycles(existing: Node[], added: Node[]): Cut[] {
  const nodes = [...existing, ...added];
  const lookup = lookupIn(nodes);
  return [...cutParents(added, lookup), ...cutBlockers(nodes, new Set(added), lookup)];
}

function cutParents(added: Node[], lookup: Lookup): Cut[] {
  return added.flatMap((node): Cut[] => {
    const above = ancestorsOf(node, lookup).map(({ id }) => id);
    const returns = above.indexOf(node.id);
    // A task that only hangs below a ring keeps its parent: the ring is cut at one of its own members.
    if (returns < 0 && new Set(above).size <= MAX_PARENT_DEPTH) return [];
    const target = node.parent as number;
    node.parent = undefined;
    return [
      { node, kind: 'parent', target, ...(returns >= 0 && { cycle: [node.id, ...above.slice(0, returns + 1)] }) },
    ];
  });
}

/** One depth-first walk, with its own stack so that a chain of any length fits. */
function cutBlockers(nodes: Node[], added: Set<Node>, lookup: Lookup): Cut[] {
  const children = new Map<number, number[]>(nodes.map(({ id }) => [id, []]));
  for (const { id, parent } of nodes) if (parent != null) children.get(parent)?.push(id);
  // A task waits on its ancestors' blockers too, so the edge to cut may be written on one of them.
  const holders = (node: Node, target: number): Node[] =>
    [node, ...ancestorsOf(node, lookup)].filter(({ blocked_by }) => blocked_by?.includes(target));
  const waitsOn = (node: Node, id: number): boolean =>
    lookup(id)?.parent === node.id || blockersOf(node, lookup).includes(id);
  const cuts: Cut[] = [];
  const finished = new Set<number>();
  const depths = new Map<number, number>();
  const path: Step[] = [];
  const enter = (node: Node): void => {
    depths.set(node.id, path.length);
    path.push({ node, untried: [...blockersOf(node, lookup), ...(children.get(node.id) ?? [])] });
  };
  const retreatTo = (length: number): void => {
    for (const { node } of path.splice(length)) depths.delete(node.id);
  };
  // Only the ends of a long cycle are named, or a tangle would take quadratic space to describe.
  const cycleFrom = (start: number): Cut['cycle'] => {
    const ids = (from: number, to?: number): number[] => path.slice(from, to).map(({ node }) => node.id);
    const shown = path.length - start > 12 ? [...ids(start, start + 5), '…' as const, ...ids(-5)] : ids(start);
    return [...shown, ...ids(start, start + 1)];
  };
  const cutLastEdge = (start: number, closing: number): void => {
    for (let depth = path.length - 1; depth >= start; depth--) {
      const { node } = path[depth] as Step;
      const target = path[depth + 1]?.node.id ?? closing;
      const holder = holders(node, target).find((holder) => added.has(holder));
      if (!holder || lookup(target)?.parent === node.id) continue;
      holder.blocked_by = holder.blocked_by?.filter((id) => id !== target);
      cuts.push({ node: holder, kind: 'blocked_by', target, cycle: cycleFrom(start) });
      // Another ancestor may hold the same edge, and the walk may have reached the target by the one just cut.
      path[depth]?.untried.push(target);
      const reached = depths.get(target) as number;
      const before = path[reached - 1];
      retreatTo(before && !waitsOn(before.node, target) ? Math.min(reached, depth + 1) : depth + 1);
      return;
    }
  };

  for (const start of added) {
    if (!finished.has(start.id)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const id = step.untried.pop();
      if (id === undefined) {
        finished.add(step.node.id);
        retreatTo(path.length - 1);
        continue;
      }
      const next = finished.has(id) ? undefined : lookup(id);
      if (!next || !waitsOn(step.node, id)) continue;
      const depth = depths.get(id);
      if (depth === undefined) enter(next);
      else cutLastEdge(depth, id);
    }
  }
  return cuts;
}
