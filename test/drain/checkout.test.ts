import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { startProcess, TASKGATE } from '../support/scratch.ts';
import { APPROVES, backlog, OWN_FILE } from './support.ts';

const README = { 'README.md': 'A project.\n' };

test('files named in .worktreeinclude and what setup makes are there for the author, and never land', async () => {
  const repo = await backlog([[]], {
    files: { ...README, '.gitignore': '.env\nother.secret\ndeps/\n', '.worktreeinclude': '\ufeff# Keys\r.env\r\n' },
    author: `if grep -q "must never be committed"; then git rm -q --cached .env; else cat .env deps/lib | wc -l > seen; ls *.secret >> seen 2>/dev/null; git add -f .env; git commit -qm Oops; fi`,
    settings: { setup: 'mkdir deps && echo lib > deps/lib' },
  });
  repo.write({ '.env': 'PASSWORD=hunter2\n', 'other.secret': 'x\n' });
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect([repo.read('seen').trim(), repo.marked('review-1').length]).toEqual(['2', 1]);
  expect(repo.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('hunter2');
});

test('a .worktreeinclude that PowerShell saved as UTF-16 is not taken for an empty one', async () => {
  const repo = await backlog([[]], {
    files: { ...README, '.worktreeinclude': Buffer.from('\ufeff.env\r\n', 'utf16le') },
  });
  const { tasks } = await repo.json('drain');
  expect(tasks[0].message).toContain('.worktreeinclude is not UTF-8');
  expect(repo.marked('author-1')).toEqual([]);
});

test('a failed setup blocks with its output before any agent starts', async () => {
  const repo = await backlog([[]], { settings: { setup: 'echo "registry is down" >&2; exit 7' } });
  const { tasks } = await repo.json('drain');
  expect(tasks).toMatchObject([
    { detail: 'setup_failed', message: expect.stringMatching(/status 7[\s\S]*registry is down/) },
  ]);
  expect(repo.marked('author-1')).toEqual([]);
});

test("a change to Taskgate's own files goes back to its author without a review", async () => {
  const forge =
    'echo "# loosened" >> taskgate.yaml; mkdir -p tasks/009-new; echo x > tasks/009-new/task.md; git add -f tasks';
  const repo = await backlog([[]], {
    author: `${OWN_FILE}; ${forge}; grep -q "own files: taskgate.yaml, tasks/009-new/task.md" || exit 0; git reset -q --hard`,
  });
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect([repo.git('show', '--format=', '--name-only'), repo.marked('review-1').length]).toEqual(['t1.txt', 1]);
});

test('submodules are filled without the network, and a change inside one does not land as a dangling link', async () => {
  const repo = await backlog([[], ['--after', '1']], {
    author: 'cp vendor/lib/lib.txt copy.txt; [ $TASKGATE_TASK = 1 ] || echo changed > vendor/lib/lib.txt',
  });
  repo.area.repository('lib', { 'lib.txt': 'from the library\n' });
  repo.sh(
    'git -c protocol.file.allow=always submodule add -q ../lib vendor/lib && git commit -qm Library && rm -rf ../lib',
  );
  const { tasks } = await repo.json('drain');
  expect(repo.read('copy.txt')).toBe('from the library\n');
  expect(tasks[1]).toMatchObject({
    detail: 'no_progress',
    message: expect.stringContaining('vendor/lib, a repository of its own'),
  });
});

test('clean reclaims a checkout only once its work is on a branch, and the task continues from there', async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; exit 1` });
  await repo.taskgate('drain');
  const stranger = join(repo.area.home, '.local/state/taskgate/checkouts/1-lookalike');
  repo.area.folder(stranger, { 'mine.txt': 'Not made by Taskgate.\n' });
  expect((await repo.json('clean', '--dry-run')).checkouts).toMatchObject([{ task: 1, action: 'would_remove' }]);
  expect(repo.checkouts()).toHaveLength(2);

  expect((await repo.json('clean')).checkouts[0]).toMatchObject({ action: 'removed' });
  expect([repo.checkouts(), await repo.statuses()]).toEqual([['1-lookalike'], ['agent_failed']]);
  repo.script('author', 'echo finished >> t1.txt');
  expect((await repo.taskgate('run', '1')).code).toBe(0);
  expect(repo.read('t1.txt')).toBe('task 1\nfinished\n');
});

test('run --isolate lands one task, in a repository whose path has spaces and other scripts', async () => {
  const repo = await backlog([], { name: 'my "repo" 日本' });
  const { code, stdout } = await repo.taskgate('run', 'Do one thing', '--isolate');
  expect(stdout).toContain('Landed on main');
  expect([code, repo.landed(), existsSync(repo.path('LOOP-RUN.md'))]).toEqual([0, ['Do one thing'], false]);
});

test('decompose creates a valid plan whole, asks once more for a bad one, and its parent completes with its children', async () => {
  const subtask = (key, after = []) => ({
    key,
    title: `Do ${key}`,
    summary: `All of ${key}.`,
    criteria: [`${key} works`],
    after,
  });
  const answer = (...subtasks) => `echo '${JSON.stringify({ subtasks })}'`;
  const cyclic = answer(subtask('a', ['b']), subtask('b', ['a']));
  const repo = await backlog([[]], { author: cyclic, reviewer: APPROVES });
  expect(await repo.json('decompose', '1')).toMatchObject({
    error_code: 'planning_failed',
    message: expect.stringContaining('cycle'),
  });
  expect(await repo.statuses()).toEqual(['planned']);

  const planner = `if grep -q 'which is no key'; then ${answer(subtask('b', ['a']), subtask('a'))}; else ${answer(subtask('b', ['z']))}; fi`;
  repo.script('author', `if [ $TASKGATE_ROLE = planner ]; then ${planner}; else ${OWN_FILE}; fi`);
  expect((await repo.json('decompose', '1')).tasks).toMatchObject([
    { id: 2, blocked_by: [3], criteria: ['b works'] },
    { id: 3, blocked_by: [] },
  ]);
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect([repo.landed(), await repo.statuses()]).toEqual([['Do a', 'Do b'], Array(3).fill('completed')]);
});

describeWith(['bubblewrap'], 'in the sandbox', () => {
  test("an author cannot touch the user's checkout, branches or hooks", async () => {
    const repo = await backlog([[]], { settings: { sandbox: 'required' }, reviewer: 'approve README.md:1' });
    const attempts = [
      `echo x > "${repo.dir}/README.md"`,
      `git -C "${repo.dir}" branch evil`,
      `echo x > "${repo.dir}/.git/hooks/pre-commit"`,
      'git push origin HEAD:evil',
      `git push "${repo.dir}" HEAD:evil`,
    ];
    repo.script(
      'author',
      `${attempts.map((attempt) => `(${attempt}) 2>/dev/null || echo refused >> tried`).join('\n')}\ngit add -A && git commit -qm Work`,
    );
    expect((await repo.taskgate('drain')).code).toBe(0);
    expect(repo.read('tried')).toBe('refused\n'.repeat(attempts.length));
    expect(repo.refs()).toEqual(['refs/heads/main']);
  });
});

test('a shallow clone drains like any other repository', async () => {
  const repo = await backlog([[], []], { author: `${OWN_FILE}; await author-1; await author-2` });
  repo.sh('git commit -q --allow-empty -m Second && git rev-parse HEAD > .git/shallow');
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect(repo.landed()).toHaveLength(2);
});

test("another repository's tasks are left alone, and are no failure", async () => {
  const repo = await backlog([[]]);
  const other = repo.area.repository('other');
  await repo.taskgate('add', 'Elsewhere', '--repo', other.dir);
  await repo.taskgate('add', 'After that', '--repo', other.dir, '--after', '2');
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect(await repo.statuses()).toEqual(['completed', 'planned', 'planned']);
});

test('source that git ignores, and that would not land, is named to the reviewer', async () => {
  const repo = await backlog([[]], {
    files: { 'README.md': 'A project.\n', '.gitignore': 'lib/\n' },
    author: 'mkdir -p app/lib; echo code > app/lib/code.sh; echo ". app/lib/code.sh" > app/main.sh',
    reviewer: 'grep -A1 "^Git ignores these" | grep -qx -- "- app/lib/" && approve README.md:1',
  });
  expect((await repo.taskgate('drain')).code).toBe(0);
});

describeWith(['bubblewrap'], "without root's right to write anywhere", () => {
  test('read-only folders in a notebook or a checkout neither block the task nor stay behind', async () => {
    const locks = (dir: string) => `mkdir -p "${dir}/cache/module"; chmod 555 "${dir}/cache"`;
    const author = `${OWN_FILE}; ${locks('.')}; ${locks('$TASKGATE_NOTEBOOK')}`;
    const repo = await backlog([[]], { author });
    const argv = ['--dev-bind', '/', '/', '--cap-drop', 'ALL', process.execPath, TASKGATE, 'drain'];
    const { code } = await startProcess('bwrap', argv, { cwd: repo.dir, env: repo.area.env, input: '' }).done;
    expect([code, repo.landed()]).toEqual([0, ['Task 1']]);
    await expect.poll(repo.checkouts).toEqual([]);
  });
});

test('a drain that is killed between the label of a checkout and its folder leaves neither for ever', async () => {
  const repo = await backlog([[]]);
  const preload = repo.area.folder('preload', {
    'kill.cjs': `const promises = require('node:fs/promises'), { rm } = promises;
promises.rm = async (path, options) => {
  if (!/checkouts\\/[^/]+$/.test(path)) return rm(path, options);
  await rm(path + '/taskgate-checkout.json');
  process.kill(process.pid, 'SIGKILL');
};`,
  });
  await repo.start(['drain'], { env: { NODE_OPTIONS: `--require ${preload.path('kill.cjs')}` } }).done;
  expect(repo.checkouts()).toHaveLength(1);
  await repo.taskgate('drain');
  expect([repo.checkouts(), repo.landed()]).toEqual([[], ['Task 1']]);
});
