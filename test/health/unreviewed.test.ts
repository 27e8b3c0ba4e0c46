import { expect, test } from 'vitest';
import { callOperation } from '../../src/operations/table.ts';
import { type Cast, scripted } from '../support/scripted.ts';

const COMMIT = 'git add -A && git commit -qm Work';
const WRITE = 'echo "const discount = price * 0.5" >> work.txt';

function workspace(cast: Cast) {
  const repo = scripted({ files: { 'work.txt': 'first line\n', 'mine.txt': 'mine\n' }, ...cast });
  repo.sh('git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main');
  const call = (name, input = {}) => callOperation(name, input, { cwd: repo.dir, env: repo.area.env, actor: 'tester' });
  return {
    ...repo,
    call,
    /** The messages, or nothing where the push may go. */
    refusal: async () => (await call('push_check')).problems.map(({ message }) => message).join('\n'),
    async author() {
      const { id } = await call('task_create', { title: 'Work' });
      await repo.taskgate('author', `${id}`, '--foreground');
    },
  };
}

test("an agent's commit is refused until it is approved, and then stays fit to push", async () => {
  const repo = workspace({ author: `${WRITE}; ${COMMIT}` });
  await repo.author();
  expect(await repo.refusal()).toMatch(/work of task 1 that nobody approved, in work.txt.*taskgate run 1/);
  repo.sh('git commit -q --amend -m Reworded');
  expect(await repo.taskgate('pre-push')).toMatchObject({ code: 1, stderr: expect.stringContaining('work of task 1') });
  expect((await repo.taskgate('review', '1', '--foreground')).code).toBe(0);
  expect(await repo.refusal()).toBe('');
});

test("a cancelled task's files are refused when the user commits them; their own commits and a revert pass", async () => {
  const repo = workspace({ author: `${WRITE}; echo "export const fresh = 1" > new.js` });
  repo.write({ 'mine.txt': 'mine, and uncommitted when the agent began\n' });
  await repo.author();
  await repo.taskgate('set-status', '1', 'cancelled');
  repo.sh('git commit -qm Mine mine.txt');
  expect(await repo.refusal()).toBe('');

  repo.sh(`echo "a line of my own" >> work.txt && mv new.js renamed.js && ${COMMIT}`);
  expect(await repo.refusal()).toMatch(/task 1 that nobody approved, in renamed.js, work.txt.*reopen/);
  const [{ allow }] = (await repo.call('push_check')).problems;
  repo.write({ '.taskgate-allow': allow });
  expect(await repo.refusal()).toBe('');

  repo.sh('rm .taskgate-allow && git revert --no-edit HEAD');
  expect(await repo.refusal()).toBe('');
  repo.sh(`echo "const discount = 0" >> work.txt && ${COMMIT}`);
  expect(await repo.refusal()).toBe('');
});

test("another task's approval does not cover what was left behind; accepting the reopened task does", async () => {
  const repo = workspace({ author: `${WRITE}; ${COMMIT}` });
  await repo.author();
  await repo.taskgate('set-status', '1', 'cancelled');
  repo.script('author', `echo "something else entirely" >> work.txt; ${COMMIT}`);
  expect((await repo.taskgate('run', 'Other work', '--foreground')).code).toBe(0);
  expect(await repo.refusal()).toMatch(/^[^\n]*task 1 [^\n]*$/);

  await repo.call('task_set_status', { task: 1, status: 'planned' });
  expect((await repo.taskgate('accept', '1', '--reason', 'I have read it')).code).toBe(0);
  expect(await repo.refusal()).toBe('');
});

test('a rejected round is not pushed in place of its approved, uncommitted mend', async () => {
  const repo = workspace({
    author: [`${WRITE}; ${COMMIT}`, 'echo mended > work.txt'],
    reviewer: ['rework', 'approve'],
  });
  expect((await repo.taskgate('run', 'Work', '--foreground')).code).toBe(0);
  expect(await repo.refusal()).toContain('earlier state than the one approved');
  repo.sh(COMMIT);
  expect(await repo.refusal()).toBe('');
});

test('a commit is refused while its author is still running, and when it only deletes', async () => {
  const repo = workspace({ author: `git rm -q mine.txt; ${COMMIT}; mark committed; await end` });
  const authoring = repo.author();
  await repo.reached('committed');
  expect(await repo.refusal()).toContain('in mine.txt');
  repo.signal('end');
  await authoring;

  repo.sh('rm -r tasks/001-*');
  await repo.call('run_abandon', { repo: '.', reason: 'It is gone' });
  expect(await repo.refusal()).toContain('Its task is gone');
  repo.sh('git push -q && echo again > mine.txt && git add -A && git commit -qm Mine');
  expect(await repo.refusal()).toBe('');
});

test('what an outside author commits under a claim is refused, also once the task is cancelled', async () => {
  const repo = workspace({});
  await repo.call('task_create', { title: 'Work' });
  expect((await repo.taskgate('claim', '1', '--as', 'me', '--repo', '.', '--family', 'Claude')).code).toBe(0);
  repo.sh(`${WRITE}; ${COMMIT}`);
  expect(await repo.refusal()).toContain('work of task 1');
  await repo.taskgate('set-status', '1', 'cancelled');
  expect(await repo.refusal()).toContain('work of task 1');
});

test('what an author committed to a side branch is refused, though its task was approved', async () => {
  const aside = `git checkout -qb side; echo "export const unseen = 1" > side.js; ${COMMIT}; git checkout -q main`;
  const repo = workspace({ author: `${aside}; ${WRITE}; ${COMMIT}` });
  expect((await repo.taskgate('run', 'Work', '--foreground')).code).toBe(0);
  expect(await repo.refusal()).toBe('');
  repo.git('checkout', '-q', 'side');
  expect(await repo.refusal()).toMatch(/task 1 that nobody approved, in side.js.*branch/);
});

test("the user's commit between two runs is not taken for the agent's", async () => {
  const repo = workspace({ author: WRITE });
  await repo.author();
  repo.sh('echo "a line of my own" >> mine.txt && git commit -qm Mine mine.txt');
  await repo.taskgate('author', '1', '--foreground');
  expect(await repo.refusal()).toBe('');
});
