import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { operations } from '../../src/operations/table.ts';
import { hostedServer, scriptedAgents, serve } from '../support/servers.ts';

const ALLOWED = {
  reader: ['read'],
  member: ['read', 'write'],
  robot: ['read', 'write', 'execute'],
  admin: ['read', 'write', 'execute', 'person'],
};
const NEVER_SERVED = ['demo', 'workspace_init', 'workspace_trust', 'push_check'];
const NEVER_OVER_MCP = ['task_accept', 'run_abandon'];

function mayCall(who: string, name: string, via: string) {
  const access = name === 'doctor' ? 'execute' : operations[name].access;
  const isOffered = !NEVER_SERVED.includes(name) && !(via === 'mcp' && NEVER_OVER_MCP.includes(name));
  return isOffered && ALLOWED[who].includes(access);
}

test('every operation is tried with every role, and with none', async () => {
  const hosted = await hostedServer();
  await hosted.admin.call('project_create', { title: 'Shop' });
  const names = Object.keys(operations);
  // An operation that is reached refuses the unknown field, and so does nothing.
  const probe = { no_such_field: true };
  const outcomes = async (call) => {
    const codes = [];
    for (const name of names) codes.push((await call(name, probe)).error_code);
    const meaning = {
      validation_error: 'reached',
      invalid_token: 'reached',
      forbidden: 'refused',
      person_required: 'refused',
    };
    return Object.fromEntries(names.map((name, index) => [name, meaning[codes[index]] ?? codes[index]]));
  };
  const expected = (outcome) => Object.fromEntries(names.map((name) => [name, outcome(name)]));

  const strangers = Object.values(await outcomes(hosted.server.call));
  expect(strangers.filter((code) => code !== 'unauthorized' && code !== 'rate_limited')).toEqual([]);
  for (const who of Object.keys(ALLOWED)) {
    const mcp = await hosted[who].mcp('?tools=all');
    const doors = [
      ['rest', hosted[who].call, (await hosted[who].call('whoami')).operations],
      ['mcp', mcp.call, await mcp.names()],
    ];
    for (const [via, call, listed] of doors) {
      const wanted = expected((name) => (mayCall(who, name, via) ? 'reached' : 'refused'));
      expect(await outcomes(call), `${who} over ${via}`).toEqual(wanted);
      const isListed = (name) => via === 'rest' || !/^(board_.*|backlog_import|workspace_create)$/.test(name);
      expect(listed).toEqual(names.filter((name) => mayCall(who, name, via) && isListed(name)));
    }
  }
});

test("a member can neither set a command nor look at the server's files", async () => {
  const { box, admin, member, reader } = await hostedServer();
  const other = box.repository('other');
  await admin.call('task_create', { title: 'Guarded', checks: ['npm test'] });
  const refusals = [
    await member.call('task_create', { title: 'A', checks: ['id'] }),
    await member.call('task_update', { task: 1, checks: [] }),
    await member.call('task_update', { task: 1, repos: ['.'] }),
    (await member.api('PATCH', '/tasks/1?checks=id')).body,
  ];
  expect(refusals.map(({ error_code }) => error_code)).toEqual(['forbidden', 'forbidden', 'forbidden', 'forbidden']);
  await member.call('task_update', { task: 1, title: 'A\nchecks: [id]', summary: '---\nchecks: [id]\n---' });
  expect((await reader.call('task_get', { task: 1 })).checks).toEqual(['npm test']);

  const answerFor = async (repo: string) =>
    JSON.stringify(await reader.call('task_admission', { task: 1, repo })).replaceAll(repo, 'PATH');
  expect(await answerFor(other.dir)).toContain('not_trusted');
  expect(await answerFor(join(box.dir, 'absent'))).toBe(await answerFor(other.dir));
  expect(await admin.call('task_admission', { task: 1, repo: other.dir })).toMatchObject({ admitted: true });
});

test('every change is recorded under its user, whatever name it gives', async () => {
  const { repo, admin, member } = await hostedServer();
  await member.call('task_create', { title: 'Mine', as: 'admin' });
  await (await member.mcp()).call('task_add_note', { task: 1, text: 'Signed', as: 'admin' });
  expect(await member.call('task_claim', { task: 1, as: 'admin' })).toMatchObject({ claimed_by: 'member/admin' });
  expect(await member.call('task_claim', { task: 1, as: 'other' })).toMatchObject({ error_code: 'already_claimed' });
  await member.call('task_release', { task: 1, as: 'admin' });
  const actors = (await admin.call('task_history', { task: 1 })).map(({ actor }) => actor);
  expect(actors).toEqual(['member', 'member', 'member/admin', 'member/admin']);

  expect(JSON.parse(repo.read('.state/authors.json'))).toEqual({ member: 'member <member@example.com>' });
  await admin.call('user_update', { name: 'member', email: 'new@example.com' });
  expect(JSON.parse(repo.read('.state/authors.json'))).toEqual({ member: 'member <new@example.com>' });
  const forged = await admin.call('user_create', { name: 'x', email: 'a@b.c>\ncommitter x <y@z' });
  expect(forged.error_code).toBe('validation_error');
});

test('a token is stored only as a digest, and stops at once when it is replaced or revoked', async () => {
  const { box, repo, server, tokens, admin, member, reader } = await hostedServer();
  const stored = box.folder('.').sh('find . -type f -exec cat {} +') + JSON.stringify(await admin.call('user_list'));
  expect(Object.values(tokens).filter((token) => stored.includes(token))).toEqual([]);

  await admin.call('task_create', { title: 'Stuck', status: 'blocked' });
  const [revoked, replaced, kept] = [await member.events(), await reader.events(), await admin.events()];
  const waiting = member.call('task_wait_unblocked', { task: 1 }).then(
    ({ error_code }) => error_code,
    () => 'unauthorized',
  );
  await repo.taskgate('user', 'revoke', 'member');
  const { token } = await admin.call('user_rotate_token', { name: 'reader' });
  await admin.call('task_create', { title: 'Secret' });

  for (const old of [member, reader]) expect((await old.api('GET', '/tasks')).status).toBe(401);
  expect((await server.as(token).call('whoami')).name).toBe('reader');
  await kept.until({ id: 2 });
  await expect.poll(() => revoked.closed && replaced.closed).toBe(true);
  expect(JSON.stringify([revoked.seen, replaced.seen])).not.toContain('Secret');
  expect(await waiting).toBe('unauthorized');

  expect((await admin.call('user_create', { name: 'MEMBER' })).error_code).toBe('name_taken');
  expect((await admin.call('user_revoke', { name: 'admin' })).message).toContain('last admin');
  expect((await admin.call('user_update', { name: 'nobody', role: 'admin' })).error_code).toBe('user_not_found');
});

test('a damaged list of users lets nobody in, and shows a stranger nothing of itself', async () => {
  const { box, repo, admin } = await hostedServer();
  box.folder(box.home, { '.local/state/taskgate/server/users.json': '{"admin": ' });
  const { status, body } = await admin.api('GET', '/tasks');
  expect(status).toBe(401);
  expect(JSON.stringify(body)).not.toContain(box.home);
  expect((await repo.json('serve', '--port', '0')).error_code).toBe('invalid_file');
});

test("a continuous drain lands a member's task as that member, changes live, and comes back after a reboot", async () => {
  const { repo, server, tokens, admin, member } = await hostedServer(scriptedAgents());
  onTestFinished(async () => void (await repo.taskgate('drain-stop')));
  const setTo = async (client, concurrency: number) =>
    (await client.api('PUT', '/workspaces/repo/continuous-drain', { concurrency })).body;
  const live = async (client) =>
    (await client.call('drain_status')).drains.filter(({ liveness }) => liveness === 'alive');
  const stream = await member.events();
  const answers = await Promise.all([setTo(admin, 1), setTo(admin, 1)]);
  expect(answers).toMatchObject([{ continuous_drain: 1 }, { continuous_drain: 1 }]);
  await stream.until({ event: 'drain' });
  await member.call('task_create', { title: 'Wanted by a member' });
  await stream.until({ task: expect.objectContaining({ status: 'completed' }) });
  expect(repo.git('log', '-1', '--format=%an <%ae> %s')).toBe('member <member@example.com> Wanted by a member');

  const [drain] = await live(member);
  await setTo(admin, 3);
  await expect.poll(() => live(member)).toMatchObject([{ id: drain.id, concurrency: 3 }]);
  process.kill(drain.supervisor.pid, 'SIGKILL');
  await expect.poll(() => live(member)).toEqual([]);
  server.child.kill('SIGKILL');

  const again = (await serve(repo)).as(tokens.admin);
  expect(await live(again)).toMatchObject([{ watch: true, concurrency: 3 }]);
  expect(await again.call('workspace_archive', { workspace: 'repo' })).toMatchObject({ continuous_drain: null });
  expect((await again.api('GET', '/workspaces/repo/drain')).body.drains).toMatchObject([{ state: 'stopped' }]);
});

test('an admin makes a workspace from a git URL, and archives it without losing anything', async () => {
  const { box, admin, member } = await hostedServer();
  const url = `file://${box.repository('shop.git', scriptedAgents()).dir}`;
  const stream = await member.events();
  const { root, name } = (await admin.api('POST', '/workspaces', { url })).body;
  expect([name, existsSync(join(root, 'README.md'))]).toEqual(['shop', true]);
  await stream.until({ event: 'workspaces' });
  await member.api('POST', '/workspaces/shop/tasks', { title: 'Sell' });
  await stream.until({ workspace: 'shop', id: 1 });

  const planted = join(box.dir, 'planted');
  const refused = [
    [{ url }, 'name_taken'],
    [{ url, name: '../escape' }, 'validation_error'],
    [{ url: 'https://user:secret@127.0.0.1/a.git' }, 'validation_error'],
    [{ url: `${url}-absent` }, 'repository_not_found'],
    [{ url: `--upload-pack=touch ${planted}`, name: 'a' }, 'repository_not_found'],
    [{ url: `ext::touch ${planted}`, name: 'b' }, 'repository_not_found'],
  ] as const;
  for (const [input, code] of refused) expect((await admin.call('workspace_create', input)).error_code).toBe(code);
  expect([existsSync(planted), box.folder(join(root, '..')).sh('ls -A')]).toEqual([false, 'shop\n']);

  await admin.api('POST', '/workspaces/shop/archive');
  expect((await member.call('workspace_list')).map(({ name }) => name)).toEqual(['repo']);
  expect((await member.api('POST', '/workspaces/shop/tasks', { title: 'More' })).status).toBe(403);
  expect((await member.api('GET', '/workspaces/shop/tasks/1')).body.title).toBe('Sell');
  await admin.api('POST', '/workspaces/shop/archive', { restore: true });
  expect((await member.api('POST', '/workspaces/shop/tasks', { title: 'More' })).status).toBe(201);
});
