import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { LIMITS, RateLimit } from '../../src/http/limits.ts';
import { servedOperations } from '../../src/operations/serving/permissions.ts';
import { times } from '../support/backlog.ts';
import { scratch } from '../support/scratch.ts';
import { scriptedAgents, serve } from '../support/servers.ts';

const ROUTES = ['/', '/health', '/mcp', '/api/v1/tasks', '/api/v1/events', '/api/v1/openapi.json', '/api/v1/nothing'];

async function local(args?: string[]) {
  const box = scratch();
  const repo = box.repository();
  return { box, repo, server: await serve(repo, args) };
}

test('it listens on 127.0.0.1 alone, and prints only a link', async () => {
  const started = scratch().repository().start(['serve', '--port', '0']);
  await expect.poll(() => started.output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w{40,}\n$/);
  const [error] = await once(connect(Number(new URL(started.output.stdout).port), '127.0.0.2'), 'error');
  expect(error.code).toBe('ECONNREFUSED');
  started.child.kill('SIGINT');
  expect((await started.done).code).toBe(0);
});

test("--open keeps the token out of the browser's arguments", async () => {
  const box = scratch();
  const bin = box.folder(box.bin, { browser: `#!/bin/sh\necho "$1" > ${box.bin}/opened\n` });
  const server = await serve(box.repository(), ['--open'], { BROWSER: 'browser' });
  await expect.poll(() => bin.read('opened')).toContain(server.url);
  expect(bin.read('opened')).not.toContain(server.token);
  const visit = () => server.as(undefined).send('GET', new URL(bin.read('opened')).pathname);
  expect((await visit()).headers.location).toBe(server.link);
  expect((await visit()).status).toBe(401);
});

test('no route gives data or the token to a caller without it', async () => {
  const { server } = await local();
  for (const stranger of [server.as(undefined), server.as('wrong')]) {
    const answers = await Promise.all(ROUTES.map((path) => stranger.send('GET', path)));
    expect(answers.slice(2).map(({ status }) => status)).toEqual([401, 401, 401, 401, 401]);
    expect(JSON.stringify(answers)).not.toContain(server.token);
  }
  const inAddress = `/tasks?token=${server.token}`;
  expect((await server.as(undefined).api('GET', inAddress)).status).toBe(200);
  expect((await server.as(undefined).api('POST', inAddress, { title: 'From a form' })).status).toBe(401);
});

test('a web page cannot reach any route, even with the token', async () => {
  const { server } = await local(['--allow-host', 'https://Tasks.Example.com/']);
  const foreign = [
    ...['evil.example', '127.0.0.1.evil.example', 'tasks.example.com.evil.example'].map((host) => ({ host })),
    ...['https://evil.example', 'null', 'http://127.0.0.1:1', 'http://localhost'].map((origin) => ({ origin })),
  ];
  for (const headers of foreign) {
    const answers = await Promise.all([
      ...ROUTES.map((path) => server.send('GET', path, undefined, headers)),
      server.api('POST', '/operations/run_start', { task: 'Do some harm' }, headers),
      server.api('OPTIONS', '/tasks', undefined, headers),
    ]);
    expect(new Set(answers.map(({ status }) => status)), JSON.stringify(headers)).toEqual(new Set([403]));
  }
  const own = [
    { origin: server.url },
    { host: 'localhost:9999', origin: 'http://localhost:9999' },
    { host: 'tasks.example.com', origin: 'https://tasks.example.com' },
    { origin: 'https://tasks.example.com' },
  ];
  for (const headers of own) expect((await server.api('GET', '/tasks', undefined, headers)).body.tasks).toEqual([]);
});

test('another address needs users, and a taken port is named', async () => {
  const { repo, server } = await local();
  const refused = await repo.json('serve', '--host', '127.0.0.2', '--port', '0');
  expect(refused).toMatchObject({ error_code: 'forbidden', message: expect.stringContaining('taskgate user add') });
  expect(await repo.json('serve', '--port', new URL(server.url).port)).toMatchObject({ error_code: 'cannot_listen' });

  const { token } = await repo.json('user', 'add', 'ops');
  const hosted = await serve(repo, ['--host', '127.0.0.2']);
  expect(hosted.link).toMatch(/^http:\/\/127\.0\.0\.2:\d+\/$/);
  expect(await hosted.as(token).call('whoami')).toMatchObject({ name: 'ops', role: 'member' });
});

test('resources take their input from the path, the query and the body', async () => {
  const { server } = await local();
  const first = { title: 'Première', labels: ['a', 'b'], idempotency_key: 'k' };
  expect(await server.api('POST', '/tasks', first)).toMatchObject({ status: 201, body: { id: 1, title: 'Première' } });
  expect(await server.api('POST', '/tasks', first)).toMatchObject({ status: 200, body: { id: 1, reused: true } });
  await server.api('POST', '/tasks', `\uFEFF{"title": "Second"}\r\n`);
  await server.api('PUT', '/tasks/2/dependencies/1');

  const ids = async (path) => (await server.api('GET', path)).body.tasks.map(({ id }) => id);
  expect(await ids('/tasks?labels=a&labels=b&status=planned')).toEqual([1]);
  expect(await ids('/workspaces/repo/tasks?limit=1&offset=1&overdue=false')).toEqual([1]);
  expect(await ids('/operations/task_ready')).toEqual([1]);
  for (const path of ['/tasks', '/events']) expect((await server.open('HEAD', `/api/v1${path}`)).statusCode).toBe(200);

  const { revision } = (await server.api('GET', '/tasks/1')).body;
  const edits = await Promise.all(times(5, (n) => server.api('PATCH', '/tasks/1', { title: `Edit ${n}`, revision })));
  expect(edits.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409]);
});

test('bad requests are refused with their cause, and change nothing', async () => {
  const { server } = await local();
  const big = JSON.stringify({ title: 'x'.repeat(LIMITS.bodyBytes) });
  const cases = [
    [['POST', '/tasks', '{"title": '], 400, 'validation_error'],
    [['POST', '/tasks', '["A task"]'], 400, 'validation_error'],
    [['POST', '/tasks', Buffer.from('{"title": "caf\xe9"}', 'latin1')], 400, 'validation_error'],
    [['POST', '/tasks', `{"title": ${'['.repeat(200_000)}${']'.repeat(200_000)}}`], 400, 'validation_error'],
    [['POST', '/tasks', '{"title": "A", "__proto__": {"checks": ["id"]}, "constructor": 1}'], 400, 'validation_error'],
    [['POST', '/tasks', big], 413, 'too_large'],
    [['POST', '/tasks', big, { 'transfer-encoding': 'chunked' }], 413, 'too_large'],
    [['POST', '/claims', { as: 'a', repos: ['.'] }], 400, 'validation_error'],
    [['GET', '/tasks?limit=many'], 400, 'validation_error'],
    [['GET', '/tasks/..%2F..%2Fetc'], 404, 'task_not_found'],
    [['GET', '/workspaces/other/tasks'], 404, 'workspace_not_found'],
    [['GET', '/operations/task_create?title=A'], 400, 'usage_error'],
    [['POST', '/operations/constructor'], 404, 'not_found'],
    [['POST', '/operations/workspace_trust'], 403, 'forbidden'],
    [['POST', '/operations/run_start', { task: 'Wait for me', foreground: true }], 400, 'validation_error'],
  ] as const;
  for (const [request, status, error_code] of cases)
    expect(await server.api(...request), request[1]).toMatchObject({ status, body: { error_code } });
  expect((await server.call('task_list')).tasks).toEqual([]);
});

test('guessing tokens is slowed down without shutting out a real user', async () => {
  const { server } = await local();
  const guess = async () => (await server.as('guess').api('GET', '/me')).status;
  await expect.poll(async () => await Promise.all(times(50, guess))).toContain(429);
  expect((await server.api('GET', '/me')).status).toBe(200);
});

test('a rate limit admits its burst, then refills at its rate', () => {
  const limit = new RateLimit({ perSecond: 10, burst: 3 });
  expect([0, 0, 0, 0, 50, 110, 110].map((now) => limit.admits('a', now))).toEqual([
    ...[true, true, true, false],
    ...[false, true, false],
  ]);
  expect(times(4, () => limit.admits('a', 60_000))).toEqual([true, true, true, false]);
  expect(limit.admits('b', 60_000)).toBe(true);
});

test('OpenAPI describes every operation, and each reference in it resolves', async () => {
  const { body } = await (await local()).server.api('GET', '/openapi.json');
  const ids = Object.values(body.paths).flatMap((path) => Object.values(path).map(({ operationId }) => operationId));
  expect(ids).toEqual(expect.arrayContaining(servedOperations()));
  expect(new Set(ids).size).toBe(ids.length);
  const references = [...JSON.stringify(body).matchAll(/"\$ref":"#\/(.+?)"/g)].map(([, path]) => path);
  expect(references.filter((path) => !path.split('/').reduce((at, key) => at?.[key], body))).toEqual([]);
  const { schema } = body.paths['/tasks'].post.requestBody.content['application/json'];
  expect(schema).toMatchObject({ required: ['title'], properties: { priority: { enum: expect.any(Array) } } });
  expect(body.components.schemas.task_get.properties).toHaveProperty('revision');
});

test('workspaces are listed or discovered, and kept apart', async () => {
  const box = scratch();
  const [, , listed] = ['code/a/shop', 'code/b/shop', 'notes'].map((dir) => box.folder(dir, { 'taskgate.yaml': '' }));
  box.folder('code/node_modules/other', { 'taskgate.yaml': '' });
  const server = await serve(box.folder('.'), ['--workspace', 'notes', '--discover', 'code']);
  expect((await server.call('workspace_list')).map(({ name }) => name)).toEqual(['notes', 'shop', 'shop-2']);
  await server.api('POST', '/workspaces/shop-2/tasks', { title: 'In the second shop' });
  await server.api('POST', '/tasks', { title: 'In the default' });
  expect(await box.folder('code/b/shop').json('list')).toMatchObject([{ title: 'In the second shop' }]);
  expect(await listed.json('list')).toMatchObject([{ title: 'In the default' }]);
});

test('a run outlives its server, and a person can decide through a server that an agent started', async () => {
  const box = scratch();
  const hold = box.folder('gate', { hold: '' });
  const repo = box.repository('repo', scriptedAgents(hold.path('hold')));
  const first = await serve(repo);
  await first.call('task_create', { title: 'Work', checks: ['false'] });
  expect((await first.api('POST', '/tasks/1/run')).body).toMatchObject({ run: 'running' });
  first.child.kill('SIGKILL');

  const second = await serve(repo, [], { CLAUDECODE: '1' });
  expect(await second.call('run_wait', { task: 1, timeout: '50ms' })).toMatchObject({ run: 'running' });
  hold.sh('rm hold');
  expect(await second.call('run_wait', { task: 1 })).toMatchObject({ run: 'ended', status: 'blocked' });
  expect(await second.call('task_accept', { task: 1, reason: 'Good enough' })).toMatchObject({ status: 'completed' });
});

test("a planner runs apart from the server, and learns none of the server's tokens", async () => {
  const box = scratch();
  const seen = box.folder('seen');
  const planner = `env > ${seen.path('draft')}; mv ${seen.path('draft')} ${seen.path('env')}; exec sleep 600`;
  const repo = box.repository('repo', { ...scriptedAgents(), 'author.sh': planner });
  const chosen = 'a-token-that-the-user-chose';
  const server = await serve(repo, [], { TASKGATE_SERVE_TOKEN: chosen });
  await server.call('task_create', { title: 'Too large' });
  const planning = server.call('task_decompose', { task: 1 });
  await expect.poll(() => seen.read('env')).toContain('TASKGATE_ROLE=planner');
  expect([server.token, seen.read('env').includes(chosen)]).toEqual([chosen, false]);
  await repo.taskgate('stop', '1');
  expect(await planning).toHaveProperty('error_code');
  expect((await server.api('GET', '/me')).status).toBe(200);
});
