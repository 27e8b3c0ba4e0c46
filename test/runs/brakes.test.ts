import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { isAlive, scripted, WRITES } from '../support/scripted.ts';

const CHATTERS = 'mark pid; while [ -d "$MARKS" ]; do echo busy; sleep 0.05; done';
const HUNGRY = `mark pid; node -e 'const held = Buffer.alloc(2e8, 1); setTimeout(() => held, 6e4)'`;

test.each([
  ['goes silent in mid-stream', { author: 'cat; mark pid; await never' }, { stall: '1s' }, 'stalled'],
  ['uses up its time in mid-run', { author: CHATTERS }, { time: '500ms' }, 'budget_spent'],
  ['reviews without end', { reviewer: CHATTERS }, { review_time: '500ms' }, 'review_limit'],
  ['has a child that takes too much memory', { author: HUNGRY }, { memory: '150M' }, 'memory_limit'],
])('an agent that %s is ended, and run continues the task', async (_name, cast, limits, status_detail) => {
  const repo = scripted({ ...cast, settings: { limits } });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status: 'blocked', status_detail });
  expect(repo.marked('pid').map((pid) => isAlive(pid))).toEqual([false]);
  repo.script('author', WRITES);
  repo.script('reviewer', 'approve');
  repo.write({ 'taskgate.yaml': JSON.stringify({ ...JSON.parse(repo.yaml), limits: {} }) });
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed' });
});

test.each([{ tokns: 5 }, { tokens: 0 }, { time: '-1h' }])(
  'the limit %j is refused, not read as none',
  async (limits) => {
    expect(await scripted({ settings: { limits } }).json('run', 'Write it')).toMatchObject({
      error_code: 'invalid_settings',
    });
  },
);

const print = (...events) => events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
const INIT = { type: 'system', subtype: 'init', session_id: 'the-session' };
const says = (more = {}, error?) => ({ type: 'assistant', message: { id: 'm', content: [], ...more }, error });
const result = (more = {}) => ({ type: 'result', subtype: 'success', is_error: false, ...more });
const fails = (error) => print(says({}, error), result({ is_error: true, result: `Failed with ${error}` }));
const QUOTA = `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 1))'}}'
${fails('rate_limit')}`;
const DONE = `${WRITES}\n${print(result())}`;
const APPROVAL = { verdict: 'approved', criteria: [{ id: 'c1', status: 'PASS', evidence: 'work.txt:1' }] };

/** A stand-in for Claude Code that plays one script for each call, and notes which calls resumed its session. */
function withClaude(role: string, calls: string[], limits = {}, cast = {}) {
  const repo = scripted({ ...cast, settings: { [role]: 'claude', limits: { retry_delay: '50ms', ...limits } } });
  const log = repo.area.folder('log', { calls: '' });
  const cases = calls.map((script, index) => `${index + 1})\n${script}\n;;`).join('\n');
  repo.area.folder('bin', {
    claude: `#!/bin/sh
case "$*" in *the-session*) echo resumed;; *) echo fresh;; esac >> ${log.path('calls')}
${print(INIT)}\ncase $(wc -l < ${log.path('calls')}) in\n${cases}\nesac`,
  });
  return { ...repo, calls: () => log.read('calls').trim().split('\n') };
}

describeWith(['bubblewrap'], "with a vendor's events", () => {
  test('a spent quota is waited out and a server error retried, in the same session', async () => {
    const repo = withClaude('author', [QUOTA, fails('server_error'), DONE]);
    expect(await repo.json('run', 'Write the work')).toMatchObject({ status: 'completed' });
    expect(repo.calls()).toEqual(['fresh', 'resumed', 'resumed']);
    expect(repo.read(repo.file(1, 'history.jsonl'))).toContain('waiting_for_quota');
  });

  test('a usage limit during review is no review, and the wait can be stopped', async () => {
    const repo = withClaude('reviewer', [fails('billing_error')], { retry_delay: '1h' });
    await repo.taskgate('run', 'Write the work', '--detach');
    await expect.poll(() => repo.read(repo.file(1, 'task.md'))).toContain('waiting_for_quota');
    expect(await repo.json('stop', '1')).toMatchObject({ status_detail: 'stopped', rounds: 0 });
  });

  test('a failed login blocks at once, with the command that mends it', async () => {
    const repo = withClaude('author', [fails('authentication_failed')]);
    const { status_detail, message } = await repo.json('run', 'Write the work');
    expect([status_detail, repo.calls()]).toEqual(['login_required', ['fresh']]);
    expect(message).toMatch(/authentication_failed\. Log in with `claude/);
  });

  test('an agent that has answered and never exits is ended, and its answer counts', async () => {
    const answer = `${print(result({ structured_output: APPROVAL }))}; sleep 600`;
    const repo = withClaude('reviewer', [answer], { exit_grace: '200ms' });
    expect(await repo.json('run', 'Write the work')).toMatchObject({ status: 'completed' });
  });

  test('a token budget acts in mid-run, and run grants a fresh one to the same session', async () => {
    const spends = print(says({ usage: { input_tokens: 900, output_tokens: 200 } }));
    const repo = withClaude('author', [`${spends}; sleep 600`, DONE], { tokens: 1000 });
    expect(await repo.json('run', 'Write the work')).toMatchObject({ status_detail: 'budget_spent' });
    expect(await repo.json('run', '1')).toMatchObject({ status: 'completed', spent: { tokens: 1100 } });
    expect(repo.calls()).toEqual(['fresh', 'resumed']);
  });

  test("money is counted across rounds, a session's running total only once, and none is invented", async () => {
    const calls = [1, 2, 3].map((total_cost_usd) => `${WRITES}\n${print(result({ total_cost_usd }))}`);
    const repo = withClaude('author', calls, { cost_usd: 2.5 }, { reviewer: 'rework' });
    expect(await repo.json('run', 'Write the work')).toMatchObject({
      ...{ status_detail: 'budget_spent', rounds: 2 },
      ...{ spent: { cost_usd: 3 }, unpriced: ['critic'] },
    });
  });

  test('a reviewer is held to its number of tool calls', async () => {
    const reads = says({ content: [{ type: 'tool_use', id: 't', name: 'Read', input: {} }] });
    const repo = withClaude('reviewer', [`${print(reads, reads, reads)}; sleep 600`], { review_tool_calls: 2 });
    expect(await repo.json('run', 'Write the work')).toMatchObject({ status_detail: 'review_limit' });
  });

  test('an author that died with its watcher goes on in the same session', async () => {
    const repo = withClaude('author', ['touch begun; sleep 600', DONE]);
    await repo.taskgate('run', 'Write the work', '--detach');
    await expect.poll(() => repo.sh('ls')).toContain('begun');
    await repo.killWatcher(1);
    process.kill(-repo.records(1, '.runner/journal.jsonl').at(-1).processes.root.pid, 'SIGKILL');
    expect(await repo.json('run', '1')).toMatchObject({ status: 'completed' });
    expect(repo.calls()).toEqual(['fresh', 'resumed']);
  });
});

test('a check that prints without end fails before it fills the disk', async () => {
  const repo = scripted();
  // The hole stands for what it has printed, and takes no space.
  const floods = 'truncate -s 3G /dev/stdout; echo again; sleep 600';
  const { status_detail, checks } = await repo.json('run', 'Write the work', '--check', floods);
  expect([status_detail, checks[0].passed]).toEqual(['no_progress', false]);
  const notes = repo.records(1, '.runner/journal.jsonl').map(({ outcome }) => outcome?.note);
  expect(notes).toContain('printed more than 2 GiB');
});
