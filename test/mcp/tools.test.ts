import { expect, test } from 'vitest';
import { MAX_RESULT_CHARS } from '../../src/mcp/results.ts';
import { operations } from '../../src/operations/table.ts';
import { backlog, times } from '../support/backlog.ts';
import { scratch } from '../support/scratch.ts';
import { scriptedAgents, serve, stdioMcp } from '../support/servers.ts';

const sizeOf = async ({ client }) => JSON.stringify(await client.listTools()).length;

test("the tools' definitions stay small, and none is a person's decision", async () => {
  const box = scratch();
  const nowhere = box.folder('empty');
  const [usual, all] = await Promise.all([stdioMcp(box, nowhere), stdioMcp(box, nowhere, ['--tools', 'all'])]);
  expect(await sizeOf(usual)).toBeLessThanOrEqual(4400);
  expect(await sizeOf(all)).toBeLessThanOrEqual(20_000);
  expect(await usual.names()).toEqual(expect.arrayContaining(['task_list', 'task_claim', 'task_submit', 'run_start']));
  expect((await all.names()).filter((name) => operations[name].access === 'person')).toEqual([]);
  expect(await all.names(), 'its path is always refused').not.toContain('backlog_import');
  expect((await all.call('task_accept', { task: 1, reason: 'Trust me' })).error_code).toBe('person_required');
  expect((await usual.call('task_list')).error_code).toBe('workspace_not_found');

  const { prompts } = await usual.client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(['worker_loop', 'writing_tasks']);
  for (const { name } of prompts) {
    const { text } = (await usual.client.getPrompt({ name })).messages[0].content;
    expect(await usual.names()).toEqual(expect.arrayContaining(text.match(/\b(task|run)_\w+/g)));
  }
});

test("no result floods the agent's context", async () => {
  const box = scratch();
  const task = `---\ntitle: "${'Long '.repeat(150)}"\nstatus: planned\n---\nFirst words ${'and more '.repeat(50_000)}last words\n`;
  const small = task.slice(0, 900);
  const folder = box.folder(
    'big',
    Object.fromEntries(times(230, (n) => [`tasks/${n + 1}-a/task.md`, n ? small : task])),
  );
  const mcp = await stdioMcp(box, folder);
  const ids = [];
  for (let offset = 0; offset !== null; ) {
    const page = await mcp.call('task_list', { offset });
    expect(page.tasks.length).toBeLessThanOrEqual(50);
    ids.push(...page.tasks.map(({ id }) => id));
    offset = page.next_offset;
  }
  expect(ids).toEqual(times(230, (n) => 230 - n));
  expect(await mcp.call('task_list', { limit: 0 })).toMatchObject({ next_offset: 100, tasks: { length: 100 } });

  const long = await mcp.call('task_get', { task: 1 });
  expect(JSON.stringify(long).length).toBeLessThanOrEqual(MAX_RESULT_CHARS);
  expect(long.body).toMatch(/^First words.*\[\d+ characters omitted\].*last words\n$/s);
});

test.each([{ mode: 'legacy' }, { mode: { pin: '2026-07-28' } }])(
  'a client that negotiates %j is served',
  async (versionNegotiation) => {
    const repo = backlog();
    await repo.add('Shared');
    const clients = [
      await stdioMcp(repo.area, repo, [], {}, { versionNegotiation }),
      await (await serve(repo)).mcp('', { versionNegotiation }),
    ];
    for (const { call, names } of clients) {
      expect(await names()).toContain('task_get');
      expect((await call('task_get', { task: 1 })).title).toBe('Shared');
    }
  },
);

test('an agent can follow the worker loop with the default tools', async () => {
  const box = scratch();
  const repo = box.repository('repo', scriptedAgents());
  const mcp = await stdioMcp(box, repo);
  await mcp.call('task_create', { title: 'By hand' });
  const claim = { as: 'worker', repos: ['.'], family: 'one' };
  expect((await mcp.call('task_claim', claim)).error_code).toBe('not_trusted');
  await repo.taskgate('trust');
  expect(await mcp.call('task_claim', claim)).toMatchObject({ id: 1, claimed_by: 'worker' });
  repo.write({ 'work.txt': 'done\n' });
  await mcp.call('task_submit', { task: 1 });
  expect(await mcp.call('run_wait', { task: 1 })).toMatchObject({ status: 'completed', reviewer: 'judge' });
  expect((await mcp.call('task_claim', claim)).error_code).toBe('nothing_ready');
});
