import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_RESULT_CHARS, resultText } from '../../src/mcp/results.ts';
import { Notices } from '../../src/operations/serving/notices.ts';

const long = fc
  .tuple(fc.string({ unit: 'binary', maxLength: 8 }), fc.nat(20_000))
  .map(([text, count]) => text.repeat(count));
const many = fc.tuple(fc.jsonValue({ maxDepth: 1 }), fc.nat(5000)).map(([item, count]) => Array(count).fill(item));

test('a result is whole if it fits, and otherwise is JSON that fits and says what is missing', () => {
  const outputs = fc.record({ id: fc.nat(), body: long, notes: many, texts: fc.array(long, { maxLength: 3 }) });
  fc.assert(
    fc.property(outputs, (output) => {
      const [whole, text] = [JSON.stringify(output), resultText(output)];
      expect(text.length).toBeLessThanOrEqual(MAX_RESULT_CHARS);
      expect(JSON.parse(text).id).toBe(output.id);
      expect(whole.length <= MAX_RESULT_CHARS ? text === whole : text.includes(' omitted]')).toBe(true);
    }),
    { numRuns: 40 },
  );
});

test('notices of any length and script fit in a header, and the latest is kept', () => {
  fc.assert(
    fc.property(fc.array(long, { maxLength: 5 }), (lines) => {
      const notices = new Notices();
      for (const text of [...lines, 'The latest']) notices.add({ kind: 'event', text });
      expect(encodeURIComponent(JSON.stringify(notices.lines)).length).toBeLessThan(4096);
      expect(notices.lines.at(-1)).toBe('The latest');
    }),
    { numRuns: 40 },
  );
});
