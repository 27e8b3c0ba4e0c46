import * as z from 'zod/mini';
import { chainLengths } from '../../drain/schedule/order.ts';
import { isOpen } from '../../tasks/fields.ts';
import { buildGraph, type Graph, wavesOf } from '../../tasks/graph.ts';
import { defineOperation } from '../operation.ts';
import { Column, surveyOf } from './survey.ts';

/** More than this cannot be read, or laid out without a pause. */
const MAX_NODES = 150;
const MAX_EDGES = 400;

const ids = z.array(z.number());

export const graph = defineOperation({
  input: z.strictObject({}),
  output: z.object({
    /** Open tasks that have a dependency, and what they wait on directly. */
    nodes: z.array(z.object({ id: z.number(), title: z.string(), status: z.string(), column: Column })),
    /** `from` must complete before `to`. */
    edges: z.array(z.object({ from: z.number(), to: z.number() })),
    /** The longest run of open tasks that must follow one another, first to last. */
    chain: ids,
    cycle: z.nullable(ids),
    /** Tasks that were left out for the limit, and open tasks that have no dependency. */
    omitted: z.number(),
    independent: z.number(),
  }),
  run(_input, context) {
    const { rows, find, columnOf } = surveyOf(context);
    const whole = buildGraph(rows);
    const open: Graph = new Map(
      rows
        .filter(({ status }) => isOpen(status))
        .toReversed()
        .map(({ id }) => [id, [...new Set(whole.get(id))].filter((other) => find(other))]),
    );
    const edges = [...open].flatMap(([to, waits]) => waits.map((from) => ({ from, to })));
    const chain = longestChain(open, edges);
    const { cycle = null } = wavesOf(open);
    const linked = new Set([...(cycle ?? []), ...chain, ...edges.flatMap(({ from, to }) => [from, to])]);
    const shown = new Set([...linked].slice(0, MAX_NODES));
    const isOnChain = ({ from, to }: Edge): number => Number(chain.includes(from) && chain.includes(to));
    return {
      nodes: [...shown]
        .flatMap((id) => find(id) ?? [])
        .map((row) => ({ id: row.id, title: row.title, status: row.status, column: columnOf(row) })),
      edges: edges
        .filter(({ from, to }) => shown.has(from) && shown.has(to))
        .sort((a, b) => isOnChain(b) - isOnChain(a))
        .slice(0, MAX_EDGES),
      chain,
      cycle,
      omitted: linked.size - shown.size,
      independent: [...open.keys()].filter((id) => !linked.has(id)).length,
    };
  },
});

type Edge = { from: number; to: number };

function longestChain(open: Graph, edges: Edge[]): number[] {
  const lengths = chainLengths(open);
  const lengthOf = (id: number): number => lengths.get(id) ?? 0;
  const next = new Map<number, number>();
  for (const { from, to } of edges) if (lengthOf(to) === lengthOf(from) - 1 && !next.has(from)) next.set(from, to);
  const chain: number[] = [];
  let [id] = [...open.keys()].sort((a, b) => lengthOf(b) - lengthOf(a));
  for (; id !== undefined && lengthOf(id) > 0; id = next.get(id)) chain.push(id);
  return chain.length > 1 ? chain : [];
}
