import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readSettings } from '../../src/workspace/settings.ts';
import { scratch } from '../support/scratch.ts';

const read = (text: string) => readSettings({ root: scratch().folder('w', { 'taskgate.yaml': text }).dir });

test('settings with a BOM, CRLF, tabs, no-break spaces and capitals read as clean ones do', () => {
  const typed = '\ufeffsandbox:\u00a0None\r\nlimits:\r\n\tstall: 2m\r\nchecks:\r\n\t-\u00a0npm test\r\n';
  expect(read(typed)).toMatchObject({ sandbox: 'none', limits: { stall: 120 }, checks: ['npm test'] });
});

test('cached settings give way to an edit of the same length', async () => {
  const folder = scratch().folder('w', { 'taskgate.yaml': 'checks: [one]\nwritable:\n', '.state/.gitignore': '*' });
  const checks = () => readSettings({ root: folder.dir }).checks;
  await expect.poll(() => checks() && existsSync(folder.path('.state/settings'))).toBe(true);
  expect(checks()).toEqual(['one']);
  folder.write({ 'taskgate.yaml': 'checks: [two]\nwritable:\n' });
  expect(checks()).toEqual(['two']);
});

test.each([
  ['limits: { tokens: .inf }', /limits.tokens: expected a positive number/],
  ['limits: { stal: 1m }', /unknown key stal/],
  ['limits: { tokens: 0 }', /limits.tokens: expected a positive number/],
  ['limits: { time: 15 }', /limits.time: expected a duration/],
  ['checks: [npm test\nauthor: codex', /not valid YAML.*line 2/s],
])('%j is refused with its cause', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
