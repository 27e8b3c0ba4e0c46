import { expect, test } from 'vitest';
import { backlog, times } from '../support/backlog.ts';
import { scratch } from '../support/scratch.ts';

const untracked = (repo) => repo.git('ls-files', '--others', '--exclude-standard').split('\n').filter(Boolean);

test("own files are ignored, and the user's source beside them is not", async () => {
  const repo = backlog();
  const source = [
    'data/projects/raw/a.csv',
    'data/seed.csv',
    'tasks/001-migrate [x]/up.sql',
    'tasks/2027-01-02/log.txt',
    'tasks/build.py',
  ];
  repo.write({ ...Object.fromEntries(source.map((path) => [path, ''])), '.git/info/exclude': 'mine' });
  await repo.add('A');
  await repo.call('project_create', { title: 'Shop' });
  expect(untracked(repo)).toEqual(source);
  expect(repo.read('.git/info/exclude')).toMatch(/^mine\n# begin taskgate \/\n[^#]*# end taskgate \/\n$/);
});

test('two workspaces in oddly named folders of one repository each keep their own block', async () => {
  const repo = scratch().repository('repo', { 'a [1]/taskgate.yaml': '', '#b*/taskgate.yaml': '' });
  for (const root of ['a [1]', '#b*']) expect((await repo.taskgate('add', 'A', '--root', root)).code).toBe(0);
  repo.write({ 'tasks/001-a/up.sql': '' });
  expect(untracked(repo)).toEqual(['tasks/001-a/up.sql']);
});

test('turning on track shows the backlog to git, but not the state or the runs', async () => {
  const repo = backlog();
  await repo.add('A');
  repo.write({ 'taskgate.yaml': 'track: true\n', 'tasks/001-a/.runner/runner.json': '{}' });
  await repo.call('task_add_note', { task: 1, text: 'Hello' });
  expect(untracked(repo)).toEqual([
    'tasks/.gitattributes',
    ...['history.jsonl', 'plan.md', 'task.md'].map((name) => `tasks/001-a/${name}`),
  ]);
});

test('a query writes nothing that git sees, nor any of its files', async () => {
  const repo = backlog({ 'tasks/001-a/task.md': '---\nstatus: planned\n---\n' });
  const exclude = repo.read('.git/info/exclude');
  await Promise.all([repo.get(1), repo.call('task_list'), repo.call('backlog_check')]);
  expect([repo.git('status', '--porcelain'), repo.read('.git/info/exclude')]).toEqual(['', exclude]);
});

test('a look-alike folder that is made later is not hidden, and a renamed task still is', async () => {
  const repo = backlog();
  await repo.add('A');
  await repo.call('task_rename', { task: 1, name: 'b' });
  repo.write({ 'tasks/002-migrate/up.sql': '', 'data/projects/raw/a.csv': '' });
  expect(untracked(repo)).toEqual(['data/projects/raw/a.csv', 'tasks/002-migrate/up.sql']);
});

test('a large backlog is ignored by a few lines, which except look-alike folders', async () => {
  const repo = backlog();
  await repo.add('A');
  await repo.call('project_create', { title: 'Shop' });
  repo.write(Object.fromEntries(times(250, (index) => [`tasks/${index + 2}-t/task.md`, ''])));
  for (const name of ['007-first', '008-second']) {
    repo.write({ [`tasks/${name}/up.sql`]: '' });
    await repo.add('B');
  }
  expect(untracked(repo)).toEqual(['tasks/007-first/up.sql', 'tasks/008-second/up.sql']);
  expect(repo.read('.git/info/exclude').split('\n').length).toBeLessThan(30);
});
