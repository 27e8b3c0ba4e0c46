import { chmodSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';

test('a taskgate.yaml that anyone could have left in a folder like /tmp does not capture the repositories below', async () => {
  const area = scratch();
  const shared = area.folder('shared', { 'taskgate.yaml': 'checks: [touch planted]\n' });
  chmodSync(shared.dir, 0o1777);
  const repo = area.repository('shared/repo');
  await repo.taskgate('add', 'Mine');
  expect([existsSync(repo.path('tasks/001-mine')), existsSync(shared.path('tasks'))]).toEqual([true, false]);
});
