import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendInFolder, appendRecord, readObjects } from '../../src/store/lines.ts';
import { scratch } from '../support/scratch.ts';

test('a last line torn at any byte does not swallow the next record', () => {
  const path = join(scratch().dir, 'log.jsonl');
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(), (text, cut) => {
      const line = Buffer.from(JSON.stringify({ text }));
      writeFileSync(path, Buffer.concat([Buffer.from('{"first":1}\n'), line.subarray(0, cut % line.length)]));
      appendRecord(path, { text, last: true });
      expect(readObjects(path)).toEqual([{ first: 1 }, { text, last: true }]);
    }),
  );
});

test('a byte order mark, CRLF and lines that are no object hide no record', () => {
  const path = join(scratch().dir, 'log.jsonl');
  writeFileSync(path, '\ufeff{"a":1}\r\n\r\n[1]\nnull\n=======\n{"b":2}');
  expect(readObjects(path)).toEqual([{ a: 1 }, { b: 2 }]);
});

test('an append does not bring back a folder that was renamed', () => {
  const gone = join(scratch().dir, 'gone');
  expect(() => appendInFolder(join(gone, 'log.jsonl'), '{}')).toThrow('ENOENT');
  expect(existsSync(gone)).toBe(false);
});
