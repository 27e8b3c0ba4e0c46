import { expect, test } from 'vitest';
import { ONE_REWORK, scripted } from '../support/scripted.ts';

test('one command takes a task through rework to completed, and frees the repository', async () => {
  const repo = scripted({ reviewer: ['rework', 'approve'] });
  const { code, stdout } = await repo.taskgate('run', 'Write the work', '--check', 'test -s work.txt');
  expect(stdout).toMatch(/Task 1 completed.*Rounds +2.*A work.txt.*passed: test -s work.txt.*approved \(PASS\)/s);
  expect(code).toBe(0);
  expect(repo.phases(1)).toEqual(ONE_REWORK);
  expect(repo.ledger().at(-1)).toMatchObject({ record: 'completion_accepted', reason: 'completed', holds: [] });
  expect(repo.git('status', '--porcelain')).toBe('?? work.txt');
});
