import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { parseRemote } from '../../src/remote/remote.ts';
import { backlog } from '../support/backlog.ts';
import { scratch } from '../support/scratch.ts';
import { hostedServer, scriptedAgents, stdioMcp } from '../support/servers.ts';

test('another machine shares the backlog through the command line and MCP', async () => {
  const { box, repo, server, tokens, admin } = await hostedServer(scriptedAgents());
  const laptop = box.folder('laptop');
  const env = (who: string) => ({
    TASKGATE_URL: `${server.url}/?workspace=repo`,
    TASKGATE_TOKEN: `${tokens[who]}\r\n`,
  });
  const type = (who: string, ...args: string[]) => laptop.start(args, { env: env(who) }).done;

  expect((await type('member', 'add', 'From afar')).stdout).toBe('tasks/001-from-afar\n');
  expect((await type('reader', 'show', '1')).stdout).toBe((await repo.taskgate('show', '1')).stdout);
  expect(await type('reader', 'note', '1', 'Hello')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs a member'),
  });
  expect((await type('reader', 'show', '9')).code).toBe(2);
  expect((await type('admin', 'run', '1')).stderr).toContain('--detach');
  expect((await type('admin', 'run', '1', '--detach')).code).toBe(0);
  expect(await type('reader', 'wait', '1')).toMatchObject({ code: 0, stdout: expect.stringContaining('completed') });
  repo.write({ 'tasks/002-broken/task.md': '---\nstatus: [\n---\n' });
  expect((await type('reader', 'list')).stderr).toContain('warning');

  // An admin's own token gives the agent that holds it neither a person's decisions nor a wider sandbox.
  const mcp = await stdioMcp(box, laptop, [], env('admin'));
  await mcp.call('task_add_note', { task: 1, text: 'Through two servers' });
  expect((await admin.call('task_get', { task: 1 })).notes).toMatchObject([{ actor: 'admin' }]);
  expect((await mcp.call('user_create', { name: 'another' })).error_code).toBe('person_required');
  expect((await mcp.call('run_start', { task: 1, sandbox_mode: 'danger-full-access' })).error_code).toBe('forbidden');
  expect(laptop.sh('ls -A')).toBe('');
});

test('a server that does not answer is an error, and the local backlog is left alone', async () => {
  const repo = backlog();
  await repo.add('Local');
  const impostor = createServer((request, response) =>
    request.url.startsWith('/moved') ? response.writeHead(308, { location: '/elsewhere' }).end() : response.end('{}'),
  );
  onTestFinished(() => void impostor.close());
  await once(impostor.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${impostor.address().port}`;
  const add = async (env: object, ...args: string[]) => {
    const { stdout, stderr } = await repo.start(['add', 'Stray', '--json', ...args], { env }).done;
    expect(stderr).not.toContain('secret');
    return JSON.parse(stdout).error_code;
  };

  expect(await add({ TASKGATE_URL: `${url}/?token=secret` })).toBe('server_unreachable');
  expect(await add({ TASKGATE_URL: `${url}/moved`, TASKGATE_TOKEN: 'secret' })).toBe('server_unreachable');
  await once(impostor.close(), 'close');
  const env = { TASKGATE_URL: url, TASKGATE_TOKEN: 'secret' };
  expect(await add(env)).toBe('server_unreachable');
  expect(await add({ TASKGATE_URL: url })).toBe('unauthorized');
  expect(await add({}, '--remote', '')).toBe('usage_error');
  expect((await (await stdioMcp(repo.area, repo, [], env)).call('task_list')).error_code).toBe('server_unreachable');
  expect(await repo.ids('task_list')).toEqual([1]);
});

test.each(['', '/', '/api/v1', '/api/v1/', '/mcp'])('an address may end in "%s"', (end) => {
  expect(parseRemote(`https://example.com/tasks${end}`, {}).api).toBe('https://example.com/tasks/api/v1');
});

test("for pre-push, --remote is one of git's remotes, and TASKGATE_URL changes nothing", async () => {
  const box = scratch();
  const [repo, bare] = [box.repository(), box.folder('public.git')];
  bare.git('init', '-q', '--bare');
  repo.git('remote', 'add', 'public', bare.dir);
  const { stdout } = await repo.start(['pre-push', '--remote', 'public', '--json'], {
    env: { TASKGATE_URL: 'unusable' },
  }).done;
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, remote: 'public' });
});
