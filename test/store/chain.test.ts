import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extendChain, lastLink, readChain } from '../../src/store/chain.ts';
import { times } from '../support/backlog.ts';
import { pausedAt, program } from '../support/interrupt.ts';
import { scratch } from '../support/scratch.ts';

const COUNTER = `import { extendChain } from './src/store/chain.ts';
(async () => {
  const [path, count] = process.argv.slice(2);
  for (let i = 0; i < count; i++) console.log((await extendChain(path, (last) => ({ n: (last?.n ?? 0) + 1 }))).n);
})();`;

test('the tail and the whole file agree on which records count, among losers, torn lines and long records', () => {
  const path = join(scratch().dir, 'chain.jsonl');
  const step = fc.record({
    kind: fc.constantFrom('win', 'lose', 'torn'),
    at: fc.nat(),
    size: fc.constantFrom(0, 0, 9000, 40_000),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const winners = [];
      const lines = steps.map(({ kind, at, size }, index) => {
        const loses = kind === 'lose' && winners.length > 0;
        const follows = (loses ? winners[(at % winners.length) - 1] : winners.at(-1)) ?? null;
        const line = JSON.stringify({ id: `r${index}`, follows, padding: 'é'.repeat(size) });
        if (kind === 'torn') return line.slice(0, at % line.length);
        if (!loses) winners.push(`r${index}`);
        return line;
      });
      writeFileSync(path, lines.join('\n'));
      expect(readChain(path).map(({ id }) => id)).toEqual(winners);
      expect(lastLink(path)?.id).toBe(winners.at(-1));
    }),
  );
});

test('eight processes at once are each told of their own records, and of no number twice', async () => {
  const { dir } = scratch();
  const start = program(dir, COUNTER);
  const results = await Promise.all(times(8, () => start(['chain.jsonl', 15]).done));
  const expected = times(120, (index) => index + 1);
  expect(results.flatMap(({ stdout }) => stdout.trim().split('\n').map(Number)).sort((a, b) => a - b)).toEqual(
    expected,
  );
  expect(readChain(join(dir, 'chain.jsonl')).map(({ n }) => n)).toEqual(expected);
});

test('a writer that was paused after deciding decides again', async () => {
  const { dir } = scratch();
  const start = program(dir, COUNTER);
  const resume = await pausedAt('writeFileSync', (options) => start(['chain.jsonl', 1], options));
  await extendChain(join(dir, 'chain.jsonl'), () => ({ n: 10 }));
  expect((await resume()).stdout).toBe('11\n');
});
