import { expect, test } from 'vitest';
import { identify } from '../../src/process/identity.ts';
import { startProcess } from '../support/scratch.ts';
import { isAlive, scripted } from '../support/scripted.ts';

const LEFT_ALONE = { error_code: 'supervision_unknown', message: expect.stringContaining('left alone') };

test("stopping a task in a copy of the repository does not end the original's run", async () => {
  const repo = scripted({ author: 'mark author; await never' });
  await repo.taskgate('run', 'Some work', '--detach');
  const author = await repo.reached('author');
  repo.sh('cp -a . ../copy');
  const copy = repo.area.folder('copy');
  expect(await copy.json('stop', '1')).toMatchObject(LEFT_ALONE);
  await repo.killWatcher(1);
  for (const command of ['stop', 'run', 'reattach']) expect(await copy.json(command, '1')).toMatchObject(LEFT_ALONE);
  expect(isAlive(author)).toBe(true);
  await repo.taskgate('stop', '1');
  expect(isAlive(author)).toBe(false);
});

test('a task that goes on in a copy of the repository works there, and leaves the original held', async () => {
  const repo = scripted();
  await repo.taskgate('add', 'First');
  await repo.taskgate('author', '1', '--foreground');
  const ledger = repo.ledger();
  repo.sh('cp -a . ../copy');
  const copy = repo.area.folder('copy');
  expect(await copy.json('run', '1')).toMatchObject({ status: 'completed', files_changed: 1 });
  expect(repo.ledger()).toEqual(ledger);
});

test('a hand-written run record does not get another process signalled', async () => {
  const repo = scripted();
  await repo.taskgate('add', 'First');
  await repo.taskgate('author', '1', '--foreground');
  const { child } = startProcess('sleep', ['60'], { env: repo.area.env, input: undefined });
  const sleeper = identify(child.pid as number);
  const [runner, journal] = [repo.file(1, '.runner/runner.json'), repo.file(1, '.runner/journal.jsonl')];
  const launch = repo.launch(1);

  repo.write({ [runner]: JSON.stringify({ launch: { ...launch, ending: undefined, watcher: sleeper } }) });
  expect(await repo.json('stop', '1')).toMatchObject(LEFT_ALONE);

  const started = { ...repo.records(1, '.runner/journal.jsonl')[0], processes: { root: sleeper } };
  repo.write({ [runner]: JSON.stringify({ launch }), [journal]: `${JSON.stringify(started)}\n` });
  expect(await repo.json('stop', '1')).toMatchObject(LEFT_ALONE);
  expect(isAlive(sleeper.pid)).toBe(true);
});
