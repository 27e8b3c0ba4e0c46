import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expandPrefixes, RUNNER_OPTIONS } from '../../src/cli/task-agent/options.ts';
import { scriptedWorkspace, WRITES } from '../support/scripted.ts';
import { underName } from './sample.ts';

const TASK = 'tasks/001-cart';

async function withTask(cast = {}) {
  const workspace = scriptedWorkspace(cast);
  const repo = workspace.area.repository('repo');
  await workspace.taskgate('add', 'Cart');
  return { ...workspace, repo, runner: underName(workspace, 'task-agent') };
}

test("a script of task-agent's gets its JSON from start, status, reattach, stop and review", async () => {
  const { runner, repo, ...workspace } = await withTask({ author: `${WRITES}; mark began; await go` });
  const json = async (...args) => JSON.parse((await runner(...args)).stdout);
  const started = await json('start', TASK, '--repo', '../repo', '--reviewer=critic', '--sand', 'workspace-write');
  expect(started).toMatchObject({
    ...{ runner: 'writer', workflow: 'standard', task_dir: workspace.path(TASK), pid: expect.any(Number) },
    access_grant: { granted_directories: [repo.dir], grants_write: true },
    review_admission: { decision: 'admitted', pair: { reviewer_runner: 'critic' } },
  });
  await workspace.reached('began');
  expect(await json('status', TASK)).toMatchObject({ status: { state: 'running' }, runner: { process_alive: true } });
  await workspace.killWatcher(1);
  expect(await json('reattach', TASK, '--poll-interval', '1')).toMatchObject({ ok: true, pid: started.pid });
  expect(await json('stop', TASK)).toMatchObject({ stopped_pid: started.pid });

  workspace.signal('go');
  const authored = await runner('start', TASK, '--fore');
  expect(authored.stdout).toMatch(/^\{"ok":true,"pid":\d+.*\}\n$/);
  expect(await runner('start', TASK, '--require-review-verdict', '--runner', 'writer')).toMatchObject({ code: 1 });
  const review = ['--require-review-verdict', '--runner', 'critic', '--sandbox-mode', 'read-only', '--foreground'];
  expect(await runner('start', TASK, ...review)).toMatchObject({ code: 0 });
  expect(await json('state', TASK)).toMatchObject({ status: 'completed', completion: { ready: true } });
});

test('the old names keep their exit codes, and taskgate keeps its own', async () => {
  const { runner, ...workspace } = await withTask({ author: 'exit 3' });
  const [engine, index] = ['task_engine', 'task-agent-tasks-index'].map((name) => underName(workspace, name));
  const calls = [
    [1, runner('start', 'tasks/009-none')],
    [2, runner('start', TASK, '--re', 'x')],
    [2, runner('start', TASK, '--workflow', 'other')],
    [1, runner('start', TASK, '--operation', 'resume')],
    [1, runner('review', TASK)],
    [1, runner('stop', TASK)],
    [2, runner('product-review', TASK)],
    [1, engine('state', 'tasks/009-none')],
    [1, engine('admission', TASK, '--rep', '/no/such/folder')],
    [2, index('set-status', '9', 'blocked')],
    [0, index('query', '--form', 'json', '--stat=planned')],
    [2, workspace.taskgate('state', '9')],
    [2, workspace.taskgate('query', '--form', 'json')],
  ];
  const results = await Promise.all(calls.map(([, done]) => done));
  expect(results.map(({ code }) => code)).toEqual(calls.map(([code]) => code));
  expect(await runner('start', TASK, '--repo', '../repo', '--foreground')).toMatchObject({ code: 1 });
});

test("the caller's folder names the packet, and is never taken for the repository", async () => {
  const { runner, ...workspace } = await withTask();
  workspace.area.folder('home').git('init', '-q');
  expect(JSON.parse((await runner('start', TASK, '--dry-run')).stdout)).toMatchObject({
    dry_run: true,
    repositories: [],
  });
  await runner('start', TASK, '--repo', '../repo', '--foreground');
  workspace.write({ [`${TASK}/packet.md`]: 'A buyer can pay.\n' });
  expect(await runner('product-review', TASK, '--pack', `../workspace/${TASK}/packet.md`, '--dry')).toMatchObject({
    code: 0,
  });
  const { stdout } = await runner('review-candidate', TASK, '--repo', '../repo', '--dev-pipeline-bin', 'unused');
  expect(readFileSync(JSON.parse(stdout).reviewer_run, 'utf8')).toContain('approved');
});

test('only an unambiguous prefix before -- is spelt out', () => {
  const typed = ['--run', '--mem=1G', '--re', '--repo', '--json', '--', '--dry'];
  expect(expandPrefixes(typed, RUNNER_OPTIONS.get('start')).join(' ')).toBe(
    '--runner --memory-limit=1G --re --repo --json -- --dry',
  );
});
