import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphView } from '../../src/cli/views/graph.ts';
import { assertAcyclic } from '../../src/tasks/edges.ts';
import { buildGraph, wavesOf } from '../../src/tasks/graph.ts';
import { times } from '../support/backlog.ts';

test('a change is refused exactly when it would close a cycle, and waves respect every edge', () => {
  const id = fc.integer({ min: 1, max: 7 });
  fc.assert(
    fc.property(fc.array(fc.tuple(id, id, fc.boolean()), { maxLength: 25, size: 'max' }), (edges) => {
      let nodes = times(7, (index) => ({ id: index + 1, status: 'planned', blocked_by: [] }));
      for (const [from, to, isParent] of edges) {
        const node = nodes[from - 1];
        const changed = isParent ? { ...node, parent: to } : { ...node, blocked_by: [...node.blocked_by, to] };
        const next = nodes.with(from - 1, changed);
        if (wavesOf(buildGraph(next)).cycle) expect(() => assertAcyclic(nodes, changed)).toThrow('cycle');
        else {
          assertAcyclic(nodes, changed);
          nodes = next;
        }
      }
      const { waves } = wavesOf(buildGraph(nodes));
      const waveOf = (id) => waves.findIndex((wave) => wave.includes(id));
      expect(waves.flat()).toHaveLength(7);
      for (const { id, blocked_by, parent } of nodes) {
        for (const blocker of blocked_by) expect(waveOf(blocker)).toBeLessThan(waveOf(id));
        if (parent) expect(waveOf(id)).toBeLessThan(waveOf(parent));
      }
    }),
  );
});

test('a chain of 10,000 overflows neither the stack nor the screen', () => {
  const nodes = times(10_000, (index) => ({
    id: index + 1,
    title: 'T',
    status: 'planned',
    blocked_by: index ? [index] : [],
  }));
  const { waves } = wavesOf(buildGraph(nodes));
  expect(waves).toHaveLength(10_000);
  expect(() => assertAcyclic(nodes, { ...nodes[0], blocked_by: [10_000] })).toThrow('1 → 10000 → 9999');
  const edges = nodes.slice(1).map(({ id }) => ({ from: id - 1, to: id }));
  const lines = graphView({ nodes, edges, waves, cycle: null, held: [] }, {}).split('\n');
  expect([lines.length, lines.every((line) => line.length < 80)]).toEqual([10_000, true]);
});
