import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { isOpen } from '../../tasks/fields.ts';
import { buildGraph, lookupIn, wavesOf } from '../../tasks/graph.ts';
import { allRows, type Row } from '../../tasks/rows.ts';
import { type Context, defineOperation } from '../operation.ts';
import { matcher, scopeFilters } from './filters.ts';
import { backlogOf } from './scope.ts';

const input = z.strictObject({ ...scopeFilters, all: optional(z.boolean(), 'completed and cancelled tasks too') });
const ids = z.array(z.int());
const Topology = z.object({
  topology: z.enum(['FLAT', 'DAG', 'DAG_CYCLIC']),
  waves: z.array(ids),
  cycle: z.nullable(ids),
  /** `from` must complete before `to`. */
  edges: z.array(z.object({ from: z.int(), to: z.int() })),
  /** Waits on a task that is outside the selection and not completed: cancelled, missing or filtered out. */
  held: z.array(z.object({ id: z.int(), by: z.int(), status: z.string() })),
});

export const topology = defineOperation({
  input,
  output: Topology,
  run: (filters, context) => survey(filters, context).shape,
});

export const graph = defineOperation({
  input,
  output: z.extend(Topology, { nodes: z.array(z.object({ id: z.int(), title: z.string(), status: z.string() })) }),
  run(filters, context) {
    const { shape, chosen } = survey(filters, context);
    return { ...shape, nodes: chosen.map(({ id, title, status }) => ({ id, title, status })) };
  },
});

function survey(
  { all, ...filters }: z.output<typeof input>,
  context: Context,
): { shape: z.output<typeof Topology>; chosen: Row[] } {
  const { root } = backlogOf(context);
  const rows = allRows({ root }).toReversed();
  const chosen = rows.filter(matcher(filters, root, context.cwd)).filter(({ status }) => all || isOpen(status));
  const [whole, lookup] = [buildGraph(rows), lookupIn(rows)];
  const part = new Map(chosen.map(({ id }) => [id, [...new Set(whole.get(id))]]));
  const { waves, cycle = null } = wavesOf(part);
  const waits = [...part].flatMap(([to, blockers]) => blockers.map((from) => ({ from, to })));
  const edges = waits.filter(({ from }) => part.has(from));
  const held = waits
    .filter(({ from, to }) => !part.has(from) && !(lookup(from)?.parent === to && lookup(from)?.status === 'cancelled'))
    .map(({ from, to }) => ({ id: to, by: from, status: lookup(from)?.status ?? 'missing' }))
    .filter(({ status }) => status !== 'completed');
  return {
    shape: { topology: cycle ? 'DAG_CYCLIC' : edges.length > 0 ? 'DAG' : 'FLAT', waves, cycle, edges, held },
    chosen,
  };
}
