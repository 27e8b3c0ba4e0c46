import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkspaceWatch } from '../../src/http/events/workspace-watch.ts';
import { scratch } from '../support/scratch.ts';

test('changes are still seen when the system has no more watches to give', async () => {
  const folder = scratch().folder('work', { 'tasks/1-a/task.md': 'Before' });
  const refusal = vi.spyOn(fs, 'watch').mockImplementation((path) => {
    fs.statSync(path);
    throw Object.assign(new Error('System limit for number of file watchers reached'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  const seen = [];
  const watch = new WorkspaceWatch(folder.dir, (subject) => seen.push(subject));
  onTestFinished(() => {
    watch.close();
    refusal.mockRestore();
    syncBuiltinESMExports();
  });
  expect(refusal).toHaveBeenCalledTimes(3);

  folder.write({ 'tasks/2-b/.runner/runner.json': '{}', 'tasks/1-a/status.json': '{}' });
  const expected = ['1-a', '2-b'].map((key) => ({ event: 'run', key }));
  await expect.poll(() => seen).toEqual(expect.arrayContaining(expected));
  watch.untouched.add('1-a');
  expect(watch.untouched.has('1-a')).toBe(false);
});
