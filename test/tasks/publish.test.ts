import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTask } from '../../src/tasks/create.ts';
import { backlog, times } from '../support/backlog.ts';
import { killedAt, pausedAt, program } from '../support/interrupt.ts';
import { TASKGATE } from '../support/scratch.ts';

test('twenty adds at once give twenty numbers, and ten with one request id among them give one task', async () => {
  const { json, path, git } = backlog();
  const results = await Promise.all(
    times(29, (index) => json('add', `Task ${index}`, ...(index < 10 ? ['--request-id', 'once'] : []))),
  );
  expect([...new Set(results.map(({ id }) => id))].sort((a, b) => a - b)).toEqual(times(20, (index) => index + 1));
  expect(new Set(results.slice(0, 10).map(({ id }) => id)).size).toBe(1);
  expect(results.filter(({ reused }) => reused)).toHaveLength(9);
  expect(readdirSync(path('tasks'))).toHaveLength(20);
  expect(git('status', '--porcelain')).toBe('');
});

test('an add that is paused after choosing its number chooses again', async () => {
  const { start, add } = backlog();
  await add('First');
  const resume = await pausedAt('fsyncSync', (options) => start(['add', 'Paused'], options));
  expect((await add('Quick')).id).toBe(2);
  expect((await resume()).stdout).toBe('tasks/003-paused\n');
});

test('an add that is overtaken by one with the same title does not find that task in its way', async () => {
  const { root, add } = backlog();
  const twin = (id) => {
    if (id === 2) execFileSync(process.execPath, [TASKGATE, 'add', 'Twin', '--root', root], { env: {} });
  };
  await add('First');
  expect((await createTask({ root }, { title: 'Twin' }, 'test', twin)).folder).toBe('003-twin');
});

test('an add that is killed at any step leaves a whole task or none, and its retry makes no second', async () => {
  const { start, add, call, ids, git } = backlog();
  await add('First');
  let step = 0;
  for (let code = null; code === null; ) {
    ({ code } = await start(['add', 'Killed', '--request-id', `${++step}`], killedAt(step)).done);
    expect([(await call('backlog_check')).issues, git('status', '--porcelain')]).toEqual([[], '']);
    await add('Killed', { idempotency_key: `${step}` });
    expect(await ids('task_list')).toHaveLength(step + 1);
  }
  expect(step).toBeGreaterThan(8);
});

test('a batch that is killed at any step is all there after the next add, or not at all', async () => {
  const { area, root, add, ids, path } = backlog();
  const start = program(
    area.dir,
    `import { createTasks } from './src/tasks/create.ts';
    createTasks({ root: process.argv[2] }, (id) => [{ title: 'A' }, { title: 'B', blocked_by: [id] }], 'importer');`,
  );
  await add('First');
  const counts = new Set();
  for (let step = 1, code = null; code === null; step++) {
    rmSync(path('tasks'), { recursive: true });
    ({ code } = await start([root], killedAt(step)).done);
    await add('Next');
    counts.add((await ids('task_list')).join());
  }
  expect([...counts]).toEqual(['1', '3,2,1']);
});

test("the user's own numbered folders are neither tasks nor written to", async () => {
  const { add, ids } = backlog({ 'tasks/001-migrate/up.sql': '', 'tasks/2024-notes/a.txt': '' });
  expect((await add('Migrate')).path).toBe('tasks/002-migrate');
  expect(await ids('task_list')).toEqual([2]);
});

const handWritten = (id) => [`tasks/${id}-by-hand/task.md`, '---\nstatus: planned\n---\n'];

test('the task just added is found without a listing, which hides neither its twin nor its move', async () => {
  const repo = backlog();
  repo.write(Object.fromEntries(times(250, (index) => handWritten(index + 1))));
  const { id } = await repo.add('Next');
  expect(await repo.json('show', `${id}`)).toMatchObject({ slug: '251-next' });
  expect(existsSync(repo.path('.state/folders'))).toBe(false);
  repo.sh('mv tasks/251-next tasks/251-moved');
  expect(await repo.json('show', '251')).toMatchObject({ slug: '251-moved' });
  await repo.add('Next');
  repo.write(Object.fromEntries([handWritten(252)]));
  expect(await repo.json('show', '252')).toMatchObject({ error_code: 'ambiguous_task' });
});

test('a large backlog, which is not listed for each add, still never gives a number twice', async () => {
  const repo = backlog();
  repo.write(Object.fromEntries(times(250, (index) => handWritten(index + 1))));
  const next = async () => (await repo.add('Next')).id;
  expect([await next(), await next()]).toEqual([251, 252]);
  expect(readdirSync(repo.path('tasks/.add'))).toEqual(['census']);

  repo.write(Object.fromEntries([handWritten(300), ['tasks/302-mine/up.sql', '']]));
  expect([await next(), await next()]).toEqual([301, 303]);
  repo.write({ 'tasks/400-later/notes.txt': '' });
  expect(await next()).toBe(304);
  repo.write({ 'tasks/400-later/task.md': '---\nstatus: planned\n---\n' });
  expect(await next()).toBe(401);
  repo.sh('mv tasks/7-by-hand tasks/500-by-hand');
  expect(await next()).toBe(501);
  repo.write({ 'tasks/.add/census': '{"key' });
  expect(await next()).toBe(502);

  const resume = await pausedAt('fsyncSync', (options) => repo.start(['add', 'Paused'], options));
  const racing = await Promise.all(times(6, () => repo.json('add', 'Racing')));
  expect(racing.map(({ id }) => id).sort()).toEqual(times(6, (index) => 503 + index));
  expect((await resume()).stdout).toBe('tasks/509-paused\n');
  expect(repo.git('ls-files', '--others', '--exclude-standard')).toBe('tasks/302-mine/up.sql');
});

test.each([
  ['Перевести 日本語', undefined, '001-task'],
  ['Café déjà vu', undefined, '001-cafe-deja-vu'],
  ['x'.repeat(300), undefined, `001-${'x'.repeat(80)}`],
  ['Title', '../../out side', '001-out-side'],
  ['Title', 'Kept_As.is', '001-Kept_As.is'],
  ['', undefined, '001-task-1'],
])('the title %j and slug %j name a safe folder', async (title, slug, folder) => {
  expect((await backlog().add(title, { slug })).slug).toBe(folder);
});
