import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { startProcess, TASKGATE } from '../support/scratch.ts';
import { isAlive, ONE_REWORK, scripted, WRITES } from '../support/scripted.ts';

const WAITS = `${WRITES}; mark author; await go`;
/** Leaves its session, its environment and its parent, and gives its pid. */
const daemon = (first = '') =>
  `(setsid env -i PATH="$PATH" sh -c '${first} echo $$ > "$0/daemon"; while [ -d "$0" ]; do sleep 0.1; done' "$MARKS" &); await daemon`;

async function running(cast = {}, ...flags) {
  const repo = scripted({ author: WAITS, ...cast });
  expect(await repo.json('run', 'Write the work', '--detach', ...flags)).toMatchObject({ run: 'running' });
  return { repo, author: await repo.reached('author') };
}

test('a grandchild does not outlive even a successful run', async () => {
  const repo = scripted({ author: `${WRITES}; ${daemon()}` });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status: 'completed' });
  expect(repo.marked('daemon').map((pid) => isAlive(pid))).toEqual([false]);
});

test('stop returns only once a tree that ignores TERM is gone, and run then continues', async () => {
  const { repo, author } = await running({ author: `trap '' TERM; ${daemon('trap "" TERM;')}; ${WAITS}` });
  expect((await repo.json('status', '1')).resources.memory_bytes).toBeGreaterThan(0);
  expect(await repo.json('ps')).toMatchObject([{ id: 1, run: 'running' }]);
  expect(await repo.json('run', '1')).toMatchObject({ error_code: 'already_running' });
  expect(await repo.json('stop', '1')).toMatchObject({ status_detail: 'stopped' });
  expect([author, ...repo.marked('daemon')].map((pid) => isAlive(pid))).toEqual([false, false]);
  repo.script('author', WRITES);
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed' });
});

test.each(['author', 'reviewer'])('cancelling while the %s runs stops it, and stays cancelled', async (role) => {
  const { repo, author } = await running({ author: WRITES, [role]: `trap 'approve; exit 0' TERM; ${WAITS}` });
  expect((await repo.taskgate('set-status', '1', 'cancelled')).stderr).toMatch(/A work.txt\nTo revert:/);
  expect(isAlive(author)).toBe(false);
  expect(await repo.json('wait', '1')).toMatchObject({ status: 'cancelled', run: 'ended' });
  expect(repo.ledger().at(-1)).toMatchObject({ reason: 'cancelled', holds: [] });
  expect(repo.records(1, 'reviews/receipts.jsonl')).toEqual([]);
});

test.each(['SIGINT', 'SIGHUP'])('%s to the command leaves the run going, and says how to follow it', async (signal) => {
  const repo = scripted({ author: WAITS });
  const { child, done } = repo.start(['run', 'Write the work']);
  await repo.reached('author');
  child.kill(signal);
  expect(await done).toMatchObject({ code: 1, stdout: expect.stringMatching(/taskgate wait 1.*taskgate stop 1/s) });
  repo.signal('go');
  expect(await repo.json('wait', '1')).toMatchObject({ status: 'completed' });
});

test('an author that outlives its watcher keeps the repository, and is adopted instead of being run again', async () => {
  const { repo } = await running({ reviewer: ['rework', 'approve'] });
  await repo.killWatcher(1);
  expect((await repo.json('status', '1')).summary).toMatchObject({ run: 'unwatched', next: 'taskgate reattach 1' });
  expect(await repo.json('run', 'Other work')).toMatchObject({ blockers: [{ reason: 'live_overlapping_write' }] });
  await repo.taskgate('run', '1', '--detach');
  repo.signal('go');
  await repo.taskgate('wait', '1');
  expect([repo.phases(1), repo.marked('author').length]).toEqual([ONE_REWORK, 2]);
});

test.each([
  ['a verdict', { author: WRITES, reviewer: 'mark author; await go; approve' }, { status: 'completed', rounds: 1 }],
  ["an agent's exit status", { author: `${WAITS}; exit 7` }, { message: expect.stringContaining('status 7') }],
  [
    'a failing gate',
    { author: `${WAITS}; echo '[pending]' > "$TASKGATE_NOTEBOOK/plan.md"` },
    { status_detail: 'no_progress', rounds: 0 },
  ],
])('%s that came while nobody watched is not lost on reattaching', async (_name, cast, expected) => {
  const { repo } = await running(cast);
  await repo.killWatcher(1);
  repo.signal('go');
  await expect.poll(() => isAlive(repo.records(1, '.runner/journal.jsonl').at(-1).processes.root.pid)).toBe(false);
  expect(await repo.json('reattach', '1', '--foreground')).toMatchObject(expected);
});

test('a run that died having changed nothing blocks nobody', async () => {
  const { repo } = await running({ author: 'mark author; await go' });
  await repo.killWatcher(1);
  process.kill(-repo.records(1, '.runner/journal.jsonl').at(-1).processes.root.pid, 'SIGKILL');
  repo.script('author', WRITES);
  expect(await repo.json('run', 'Other work')).toMatchObject({ id: 2, status: 'completed' });
  expect(repo.ledger()).toContainEqual(expect.objectContaining({ record: 'released', reason: 'no_change' }));
});

// No systemd manager is to be had in CI, so these show only what is asked of `systemd-run`.
test.each([
  ['while [ "$1" != -- ]; do shift; done; shift; exec "$@"', { mode: 'systemd_scope' }],
  ['echo No bus >&2; exit 1', { mode: 'process_session', reason: 'systemd-run failed: No bus' }],
])('the run records the boundary that a stand-in systemd-run gave it (%#)', async (script, boundary) => {
  const repo = scripted();
  const { dir } = repo.area.folder('runtime', { 'systemd/private': '' });
  repo.area.folder('bin', { 'systemd-run': `#!/bin/sh\n[ "$1 $2" = "--user --scope" ] || exit 9\n${script}` });
  expect((await repo.start(['run', 'Write the work'], { env: { XDG_RUNTIME_DIR: dir } }).done).code).toBe(0);
  expect(repo.launch(1).boundary).toMatchObject(boundary);
});

test("a refused launch whose watcher could not start does not kill its caller's process group", async () => {
  const repo = scripted();
  await repo.taskgate('add', 'Write the work');
  const env = { ...repo.area.env, XDG_RUNTIME_DIR: repo.area.folder('runtime', { 'systemd/private': '' }).dir };
  const options = { cwd: repo.dir, env, detached: true, input: '' };
  const { done } = startProcess(process.execPath, [TASKGATE, 'review', '1'], options);
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('No author has worked') });
});

test("inside an agent's sandbox, detaching is refused and what works is named", async () => {
  const { done } = scripted().start(['run', 'Write the work', '--detach'], { env: { SANDBOX_RUNTIME: '1' } });
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('--foreground') });
});

describeWith(['bubblewrap'], 'seen from inside bubblewrap', () => {
  const inside = async (repo, flags: string, ...args) => {
    const argv = [...flags.split(' '), process.execPath, TASKGATE, ...args, '--json'];
    return JSON.parse(
      (await startProcess('bwrap', argv, { cwd: repo.dir, env: repo.area.env, input: '' }).done).stdout,
    );
  };

  test('another PID namespace can neither replace, stop nor reattach a run, until its end is recorded', async () => {
    const { repo, author } = await running();
    const afar = (...args) => inside(repo, '--dev-bind / / --unshare-pid --proc /proc', ...args);
    expect((await afar('state', '1')).supervision).toMatchObject({ liveness: 'unknown' });
    for (const command of ['run', 'stop', 'reattach']) {
      expect(await afar(command, '1')).toMatchObject({ error_code: 'supervision_unknown' });
    }
    expect(await afar('run', 'Other work')).toMatchObject({ error_code: 'repository_held' });
    expect(isAlive(author)).toBe(true);
    repo.signal('go');
    await repo.taskgate('wait', '1');
    expect((await afar('state', '1')).supervision).toMatchObject({ liveness: 'dead' });
  });

  test('queries and --dry-run write nothing, and work where nothing can be written', async () => {
    const repo = scripted();
    await repo.taskgate('add', 'Write the work');
    await repo.taskgate('add', 'Other work');
    await repo.taskgate('author', '1', '--foreground');
    repo.write({ 'edited.txt': 'since\n' });
    const listing = () => repo.sh('find .. -name .state -prune -o -printf "%p %s %C@\\n"');
    const before = listing();
    const queries = ['state 1', 'admission 2', 'actuality 1', 'status 1', 'verify 1', 'ps', 'run 1 --dry-run'];
    for (const args of queries.map((query) => query.split(' '))) {
      const readOnly = `--dev-bind / / --ro-bind ${repo.area.dir} ${repo.area.dir} --chdir ${repo.dir}`;
      const answers = await Promise.all([inside(repo, readOnly, ...args), repo.json(...args)]);
      expect(answers.map(({ error_code }) => error_code)).toEqual([undefined, undefined]);
    }
    expect(listing()).toBe(before);
  });
});

test('--dry-run of a new task makes no workspace', async () => {
  const repo = scripted();
  expect(await repo.json('run', 'Write the work', '--dry-run')).toMatchObject({ author: 'writer', reviewer: 'critic' });
  expect(['tasks', '.state', '.git/taskgate'].filter((path) => existsSync(repo.path(path)))).toEqual([]);
});
