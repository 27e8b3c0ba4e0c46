import { expect, test } from 'vitest';
import { isAlive, scripted } from '../support/scripted.ts';

test('a task that a person blocks in mid-run stops, and does not go on to complete', async () => {
  const repo = scripted({ author: 'mark author; await never' });
  await repo.taskgate('run', 'Some work', '--detach');
  const author = await repo.reached('author');
  await repo.taskgate('set-status', '1', 'blocked', '--reason', 'legal says wait');
  expect(await repo.json('wait', '1')).toMatchObject({
    status: 'blocked',
    message: expect.stringContaining('legal says wait'),
  });
  expect(isAlive(author)).toBe(false);
});

test('a hand-typed completed does not let a dependent start without that work', async () => {
  const repo = scripted();
  await repo.taskgate('add', 'First');
  await repo.taskgate('add', 'Second', '--after', '1');
  await repo.taskgate('author', '1', '--foreground');
  const path = repo.file(1, 'task.md');
  repo.write({ [path]: repo.read(path).replace(/^status: .*/m, 'status: completed') });
  expect(await repo.json('run', '2', '--isolate')).toMatchObject({
    error_code: 'not_ready',
    message: expect.stringContaining('taskgate run 1'),
  });
});

test('submitting against the commit that already holds the work is refused', async () => {
  const repo = scripted();
  await repo.taskgate('add', 'By hand');
  repo.sh('echo done > work.txt && git add work.txt && git commit -qm Work');
  expect((await repo.json('submit', '1', '--base', 'HEAD', '--family', 'human')).message).toContain(
    'Nothing has changed since HEAD',
  );
  expect(await repo.json('submit', '1', '--base', 'HEAD~', '--family', 'human')).toMatchObject({
    status: 'completed',
    files_changed: 1,
  });
});

test('cancelling an isolated task names the branch that keeps its work', async () => {
  const repo = scripted({ author: 'echo half > work.txt; exit 1' });
  await repo.taskgate('run', 'Half done', '--isolate');
  expect((await repo.taskgate('set-status', '1', 'cancelled')).stderr).toContain(
    'on the branch taskgate/001-half-done',
  );
});

const DIVERGE = `git checkout -qb side && echo side > README.md && git commit -qam Side &&
  git checkout -q main && echo main > README.md && git commit -qam Main`;

test.each(['merge', 'rebase', 'cherry-pick'])('a task does not complete with its %s half done', async (command) => {
  const finish = `GIT_EDITOR=true git ${command} --continue`;
  const begin = `git ${command} side; echo both > README.md; echo new > work.txt; git add README.md work.txt`;
  const repo = scripted({ author: `if grep -q "git ${command}. half done"; then ${finish}; else ${begin}; fi` });
  repo.sh(DIVERGE);
  expect(await repo.json('run', 'Join the side')).toMatchObject({ status: 'completed', rounds: 1 });
  expect(repo.git('status', '-sb')).toBe('## main');
});

test("a merge that the user began is not the author's to finish", async () => {
  const repo = scripted();
  repo.sh(`${DIVERGE}; git merge side || true`);
  expect(await repo.json('run', 'Some work')).toMatchObject({ status: 'completed' });
});
