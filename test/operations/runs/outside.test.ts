import { expect, test } from 'vitest';
import { ONE_REWORK, scripted } from '../../support/scripted.ts';

const claim = (repo, ...args) => repo.json('claim', ...args, '--repo', '.', '--family', 'human');

test("a claimant's work holds the repository and passes the same gates", async () => {
  const repo = scripted({ reviewer: ['rework', 'approve'] });
  for (const title of ['First', 'Second']) await repo.taskgate('add', title, '--check', 'test -s work.txt');
  expect(await claim(repo, '--as', 'sam')).toMatchObject({ id: 1, claimed_by: 'sam', status: 'in_progress' });

  expect(await claim(repo, '2', '--as', 'kim')).toMatchObject({ error_code: 'repository_held' });
  expect(await repo.json('ready')).toMatchObject([{ id: 2, status: 'planned' }]);

  repo.write({ 'work.txt': 'first try\n' });
  expect(await repo.json('set-status', '1', 'completed')).toMatchObject({ error_code: 'gates_not_passed' });
  expect(await repo.json('submit', '1')).toMatchObject({ status_detail: 'rework_required', next: 'taskgate submit 1' });
  repo.write({ 'work.txt': 'second try\n' });
  expect(await repo.json('submit', '1')).toMatchObject({ status: 'completed', author: 'sam', files_changed: 1 });
  expect(repo.phases(1)).toEqual(ONE_REWORK);
  expect(await claim(repo, '2', '--as', 'kim')).toMatchObject({ claimed_by: 'kim' });
  await repo.taskgate('release', '2');
  expect(await repo.json('admission', '1')).toMatchObject({ admitted: true });
});

test('work that was never claimed needs its base and its family, and is not reviewed by that family', async () => {
  const repo = scripted();
  await repo.taskgate('add', 'First');
  repo.sh('echo done > work.txt; git add -A; git commit -qm Work');
  const submit = (family) => repo.json('submit', '1', '--base', 'HEAD^', '--family', family);
  expect(await repo.json('submit', '1')).toMatchObject({ error_code: 'validation_error' });
  expect(await submit('Zenith')).toMatchObject({ error_code: 'reviewer_unavailable' });
  expect(await submit('human')).toMatchObject({ status: 'completed', changes: [{ path: 'work.txt' }] });
});

test.each([
  ['is still reviewed from that claim', false, ['mine.txt', 'work.txt']],
  ['is reviewed from a new claim', true, ['mine.txt']],
])('work done after its claim ended and another task ran %s', async (_, claimsAgain, paths) => {
  const repo = scripted();
  const claim = () => repo.taskgate('claim', '1', '--as', 'sam', '--repo', '.', '--family', 'human');
  await repo.taskgate('add', 'By hand');
  await claim();
  await repo.taskgate('release', '1');
  await repo.taskgate('run', 'Another task');
  if (claimsAgain) await claim();
  repo.write({ 'mine.txt': 'Mine.\n' });
  expect((await repo.json('submit', '1')).changes.map(({ path }) => path)).toEqual(paths);
});
