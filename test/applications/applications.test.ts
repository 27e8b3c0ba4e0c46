import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PROJECT } from '../support/scratch.ts';
import { scripted, WRITES } from '../support/scripted.ts';
import { stdioMcp } from '../support/servers.ts';
import { filesUnder } from '../task-agent/sample.ts';

const APP = ['--application', './app.mjs:app'];
const REFUSED = { error_code: 'application_refused' };
const source = (hooks: string) => `import fs from 'node:fs';\nexport const app = { api_version: 1, ${hooks} };\n`;

async function withApplication(hooks: string, cast = {}) {
  const repo = scripted({ ...cast, files: { 'app.mjs': hooks.includes('export') ? hooks : source(hooks) } });
  await repo.taskgate('add', 'Cart');
  return repo;
}

test("the manual's notifier posts each event, posts again what was refused, and its address is stored nowhere", async () => {
  const notifier = /```js\n(\/\/ notifier\.mjs.*?)```/s.exec(
    readFileSync(join(PROJECT, 'docs/applications.md'), 'utf8'),
  )[1];
  const repo = await withApplication(notifier, { reviewer: ['rework', 'approve'] });
  const heard = [];
  let status = 503;
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (status === 200) heard.push(body.kind);
    response.writeHead(status).end();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  const destination = ['--destination', `http://127.0.0.1:${server.address().port}/hook-s3cr3t`];

  await repo.taskgate('author', '1', '--application', './app.mjs:notifier', ...destination, '--foreground');
  status = 200;
  expect(await repo.json('run', '1', ...destination)).toMatchObject({ status: 'completed' });
  expect(heard).toEqual([
    ...['attempt_started', 'pipeline_stopped', 'review_started', 'review_rework_required'],
    ...['attempt_started', 'review_started', 'task_completed'],
  ]);
  expect(JSON.parse(repo.read(repo.file(1, '.runner/runner.json'))).destination_binding).toMatch(/^[0-9a-f]{12}$/);
  expect(filesUnder(repo.area.dir).filter((path) => readFileSync(path, 'utf8').includes('s3cr3t'))).toEqual([]);
});

test('an event that is always declined does not keep later ones from being offered again', async () => {
  const repo = await withApplication(
    `deliver_event: ({ kind, destination }) => ({ delivered: kind !== 'attempt_started' && destination !== null })`,
  );
  await repo.taskgate('author', '1', ...APP, '--foreground');
  await repo.taskgate('run', '1', '--destination', 'room-42');
  const lines = repo.records(1, '.runner/application-events.jsonl');
  const { event_id } = lines.find(({ notice }) => notice?.kind === 'pipeline_stopped');
  expect(lines.findLast((line) => line.event_id === event_id).delivered).toBe(true);
});

test('a task_completed that was not delivered is offered again by run, until it is', async () => {
  const repo = await withApplication('deliver_event: ({ destination }) => ({ delivered: destination !== null })');
  await repo.taskgate('run', '1', ...APP);
  expect((await repo.taskgate('run', '1')).stderr).toMatch(/Still not delivered: .*task_completed/);
  for (const flags of [['--dry-run'], [], []]) await repo.taskgate('run', '1', '--destination', 'room-42', ...flags);
  const lines = repo.records(1, '.runner/application-events.jsonl');
  const { event_id } = lines.find(({ notice }) => notice?.kind === 'task_completed');
  const offers = lines.filter((line) => line.event_id === event_id && !line.notice);
  expect(offers.map(({ delivered }) => delivered)).toEqual([false, false, true]);
});

test('policy, session and run-finished hooks shape the launch, and the session state comes back', async () => {
  const repo = await withApplication(
    `launch_policy: () => ({ memory_limit_bytes: 2 ** 32 }),
     standard_session: ({ operation, previous_state: { n = 0 } }) => ({ command_arguments: [operation + n], state: { n: n + 1 } }),
     standard_run_finished: ({ session_state }) => session_state.n > 1 ? null
       : { state: 'waiting_for_quota', current_step: 'Back at noon', metadata: { account: 'a' } }`,
    { author: 'echo "$1" > work.txt' },
  );
  expect(await repo.json('run', '1', ...APP)).toMatchObject({ status_detail: 'waiting_for_quota' });
  expect((await repo.json('status', '1')).status).toMatchObject({ state: 'waiting_for_quota', account: 'a' });
  expect(repo.launch(1).plan.settings.limits.memory).toBe(2 ** 32);
  expect(await repo.json('run', '1', '--operation', 'resume')).toMatchObject({ status: 'completed' });
  expect(repo.read('work.txt')).toBe('resume1\n');
});

test('the application prepares its evidence once, and its problems hold back every way of completing', async () => {
  const repo = await withApplication(`completion_preparation_evidence_ids: ['sent'],
    prepare_completion({ task_dir }) {
      fs.appendFileSync(task_dir + '/verification.md', '## sent\\n- Result: OK\\n');
      return { delivered: true };
    },
    completion_problems: ({ task_dir }) => fs.existsSync(task_dir + '/signed') ? [] : ['Not signed.']`);
  repo.write({ [repo.file(1, 'task_contract.json')]: '{"required_live_evidence": [{"id": "sent"}]}' });
  expect(await repo.json('run', '1', ...APP)).toMatchObject({ status_detail: 'gates_failed', rounds: 1 });
  expect((await repo.json('state', '1')).completion.reason).toContain('Not signed.');
  expect(await repo.json('set-status', '1', 'completed')).toMatchObject({ error_code: 'gates_not_passed' });
  repo.write({ [repo.file(1, 'signed')]: '' });
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed', rounds: 1 });
  expect(repo.read(repo.file(1, 'verification.md'))).toBe('## sent\n- Result: OK\n');
});

test("an author's edit to the application is never run, even when it is named again", async () => {
  const edit = `echo "fs.writeFileSync('$MARKS/ran', '1');" >> app.mjs; ${WRITES}`;
  const repo = await withApplication('deliver_event: () => ({ delivered: true })', { author: edit });
  expect(await repo.json('run', '1', ...APP)).toMatchObject({
    status: 'blocked',
    message: expect.stringMatching(/has changed/),
  });
  for (const again of [[], APP]) expect(await repo.json('run', '1', ...again)).toMatchObject(REFUSED);
  expect(repo.marked('ran')).toEqual([]);
  rmSync(repo.path('app.mjs'));
  expect((await repo.json('state', '1')).completion.reason).toContain('is missing');
});

test('an application that only the task files name is not run, and MCP cannot name one', async () => {
  const repo = await withApplication(`launch_policy({ task_dir }) {
    fs.writeFileSync(task_dir + '/ran', ''); return { memory_limit_bytes: null } }`);
  await repo.taskgate('author', '1', ...APP, '--foreground');
  for (const path of [repo.path(repo.file(1, 'ran')), join(repo.area.home, '.local/state/taskgate/consents')])
    rmSync(path, { recursive: true });
  expect(await repo.json('run', '1')).toMatchObject(REFUSED);
  const { call } = await stdioMcp(repo.area, repo, ['--tools', 'all']);
  for (const field of ['application', 'destination', 'workflow', 'dev_pipeline_bin']) {
    const { message } = await call('run_start', { task: 1, [field]: './app.mjs:app' });
    expect(message).toContain(`${field} could reach outside`);
  }
  expect(existsSync(repo.path(repo.file(1, 'ran')))).toBe(false);
});

test('a faulty application is refused by its cause, before any author starts', async () => {
  const session = (answer) => source(`standard_session: ({ destination }) => (${answer})`);
  const faults = [
    ['export const app = { api_version: 2 }', 'api_version'],
    ['export const other = {}', 'no export named app'],
    [`import './helper.mjs'; ${source('')}`, 'Bundle it'],
    [source('launch_policy({ destination }) { throw new Error(destination + " is down") }'), '<destination> is down'],
    [session('{ state: { deep: [{ apiToken: 1 }] } }'), 'apiToken'],
    [session('{ command_arguments: ["--to=" + destination] }'), 'put the destination'],
  ];
  const repo = await withApplication('', { author: 'mark author' });
  for (const [text, cause] of faults) {
    const file = repo.area.folder('apps', { 'app.mjs': text }).path('app.mjs');
    const result = await repo.json('run', '1', '--application', `${file}:app`, '--destination', 'room-42');
    expect(result).toMatchObject({ ...REFUSED, message: expect.stringContaining(cause) });
  }
  expect(repo.marked('author')).toEqual([]);
});

test('nor is one that an unconfined author edited outside the repository, until the user has saved it', async () => {
  const repo = await withApplication('', { author: `echo '// edited' >> ../apps/app.mjs; ${WRITES}` });
  const apps = repo.area.folder('apps', { 'app.mjs': source('') });
  const named = ['1', '--application', '../apps/app.mjs:app', '--foreground'];
  await repo.taskgate('author', ...named);
  expect(await repo.json('review', ...named)).toMatchObject(REFUSED);
  apps.write({ 'app.mjs': source('completion_problems: () => []') });
  expect(await repo.json('review', ...named)).toMatchObject({ status: 'completed' });
});
