import fc from 'fast-check';
import { expect, test } from 'vitest';
import { breakCycles } from '../../src/importers/cycles.ts';
import { ancestorsOf, buildGraph, lookupIn, MAX_PARENT_DEPTH, wavesOf } from '../../src/tasks/graph.ts';
import { times } from '../support/backlog.ts';
import { beads, importer, warningsOf } from './support.ts';

test('cycles and dangling edges are named, and the rest can run', async () => {
  const space = importer({ 'issues.jsonl': beads({ 'a-1': ['a-2'], 'a-2': ['a-1'], 'a-3': ['a-3', 'a-9', 'a-1'] }) });
  expect(warningsOf(await space.import('issues.jsonl'))).toEqual([
    'a-2: its blocker a-1 is left out, because it closes the cycle a-1 → a-2 → a-1',
    'a-3: its blocker a-9 was not imported, so that edge is left out',
    'a-3: its blocker a-3 is left out, because it closes the cycle a-3 → a-3',
  ]);
  expect(space.tasks().map(({ blocked_by }) => blocked_by)).toEqual([[2], [], [1]]);
  expect(space.tasks()[1].notes[0]).toContain('closes the cycle');
});

test('any graph is left without a cycle, and one that had none is left alone', () => {
  const id = fc.integer({ min: 1, max: 9 });
  const node = fc.record({ blocked_by: fc.uniqueArray(id, { maxLength: 3 }), parent: fc.option(id, { freq: 2 }) });
  const property = fc.property(fc.array(node, { maxLength: 9 }), (edges) => {
    const nodes = edges.map((edge, at) => ({ ...edge, id: at + 1, status: 'planned' as const }));
    const hadCycle = wavesOf(buildGraph(nodes)).cycle !== undefined;
    expect(breakCycles([], nodes).length > 0).toBe(hadCycle);
    expect(wavesOf(buildGraph(nodes)).cycle).toBeUndefined();
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

test('a ring of 10,000 loses one edge, and parents are cut at their limit', () => {
  const ring = times(10_000, (id) => ({ id, status: 'planned' as const, blocked_by: [(id + 1) % 10_000] }));
  expect(breakCycles([], ring)).toHaveLength(1);
  const tower = times(120, (id) => ({ id, status: 'planned' as const, parent: id > 0 ? id - 1 : null }));
  expect(breakCycles([], tower)).toHaveLength(2);
  expect(Math.max(...tower.map((node) => ancestorsOf(node, lookupIn(tower)).length))).toBe(MAX_PARENT_DEPTH);
});
