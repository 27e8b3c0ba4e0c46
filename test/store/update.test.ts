import { chmodSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { updateFile } from '../../src/store/update.ts';
import { times } from '../support/backlog.ts';
import { killedAt, pausedAt, program } from '../support/interrupt.ts';
import { scratch } from '../support/scratch.ts';

const APPENDER = `import { inTurn } from './src/store/race.ts';
import { updateFile, updateFileNow } from './src/store/update.ts';
(async () => {
  const [name, count, how] = process.argv.slice(2);
  const update = () => (how === 'now' ? updateFileNow : updateFile)('data/list', (text = '') => text + name + '\\n');
  for (let i = 0; i < count; i++) await (how === 'locked' ? inTurn('data/list', update) : update());
})();`;

function shared() {
  const area = scratch();
  return { data: area.folder('data', { list: '' }), start: program(area.dir, APPENDER) };
}

test('eight processes at once lose no update and apply none twice', async () => {
  const { data, start } = shared();
  await Promise.all(times(8, (index) => start([index, 10, index < 2 ? 'now' : 'queued']).done));
  expect(data.read('list').trim().split('\n').sort()).toEqual(times(80, (index) => `${Math.floor(index / 10)}`));
  expect(readdirSync(data.dir)).toEqual(['list']);
});

test('a holder that is paused until its lock is stale does not write over the one who took it', async () => {
  const { data, start } = shared();
  const resume = await pausedAt('renameSync', (options) => start(['paused', 1, 'locked'], options));
  utimesSync(data.path('list.lock'), 1, 1);
  await start(['thief', 1, 'locked']).done;
  expect((await resume()).code).toBe(0);
  expect(data.read('list')).toBe('thief\npaused\n');
});

test('a kill at any step leaves the old text or the new, and the next writer clears up', async () => {
  const { data, start } = shared();
  const seen = new Set();
  for (let step = 1, code = null; code === null; step++) {
    data.write({ list: 'old\n' });
    ({ code } = await start(['new', 1], killedAt(step)).done);
    seen.add(data.read('list'));
  }
  expect([...seen]).toEqual(['old\n', 'old\nnew\n']);
  expect(readdirSync(data.dir)).toEqual(['list']);
});

test('an update keeps the mode, and a refusal leaves nothing behind', async () => {
  const data = scratch().folder('data', { list: 'a' });
  chmodSync(data.path('list'), 0o600);
  await updateFile(data.path('list'), (text) => `${text}b`);
  await expect(updateFile(data.path('list'), () => JSON.parse('{'))).rejects.toThrow(SyntaxError);
  expect([data.read('list'), statSync(data.path('list')).mode & 0o777, readdirSync(data.dir)]).toEqual([
    'ab',
    0o600,
    ['list'],
  ]);
});
