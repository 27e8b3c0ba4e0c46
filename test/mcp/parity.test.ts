import { expect, test } from 'vitest';
import { backlog, times } from '../support/backlog.ts';
import { serve, stdioMcp } from '../support/servers.ts';

/** Each step as a command, and as an operation with its input. */
const STEPS = [
  ['add Cart --accept Sums --request-id k', 'task_create', { title: 'Cart', criteria: ['Sums'], idempotency_key: 'k' }],
  ['add Cart --request-id k', 'task_create', { title: 'Cart', idempotency_key: 'k' }],
  ['add Tax --after 1', 'task_create', { title: 'Tax', after: [1] }],
  ['add Bad --priority sky', 'task_create', { title: 'Bad', priority: 'sky' }],
  ['dep add 1 2', 'dependency_add', { task: 1, blocker: 2 }],
  ['claim 2 --as w', 'task_claim', { task: 2, as: 'w' }],
  ['transition 1 blocked --from planned', 'task_transition', { task: 1, to_state: 'blocked', from_state: 'planned' }],
  ['transition 1 planned --if-revision 1', 'task_transition', { task: 1, to_state: 'planned', revision: 1 }],
  ['note 1 Tried', 'task_add_note', { task: 1, text: 'Tried' }],
  ['show 1', 'task_get', { task: 1 }],
  ['show 9', 'task_get', { task: 9 }],
  ['history 1', 'task_history', { task: 1 }],
  ['topology', 'topology', {}],
] as const;

test('the command line, MCP, REST and --remote give the same results and the same errors', async () => {
  const doors = {
    cli: async (repo) => (line) => repo.json(...line.split(' ')),
    async remote(repo) {
      const [{ link }, elsewhere] = [await serve(repo), repo.area.folder('elsewhere')];
      return (line) => elsewhere.json(...line.split(' '), '--remote', link);
    },
    rest: async (repo) => byName(await serve(repo)),
    stdio: async (repo) => byName(await stdioMcp(repo.area, repo)),
    http: async (repo) => byName(await (await serve(repo)).mcp()),
  };
  const byName =
    ({ call }) =>
    (_line, name, input) =>
      call(name, input);
  const transcripts = await Promise.all(
    Object.values(doors).map(async (open) => {
      const repo = backlog();
      const call = await open(repo);
      const results = [];
      for (const step of STEPS) results.push(await call(...step));
      const varying = /[0-9a-f]{32}|\d{4}-\d\d-\d\d(T[\d:.+Z]+)?/g;
      return JSON.parse(JSON.stringify(results).replaceAll(repo.dir, 'ROOT').replace(varying, 'X'));
    }),
  );
  expect(transcripts[0].flatMap(({ error_code }) => error_code ?? [])).toEqual([
    ...['validation_error', 'dependency_cycle', 'not_ready', 'revision_mismatch', 'task_not_found'],
  ]);
  for (const [index, door] of Object.keys(doors).entries()) expect(transcripts[index], door).toEqual(transcripts[0]);
});

test('of twenty claims at once over every door, one wins', async () => {
  const repo = backlog();
  await repo.add('Wanted');
  const server = await serve(repo);
  const [stdio, http] = [await stdioMcp(repo.area, repo), await server.mcp()];
  const doors = [
    (as) => repo.json('claim', '1', '--as', as),
    (as) => stdio.call('task_claim', { task: 1, as }),
    (as) => http.call('task_claim', { task: 1, as }),
    async (as) => {
      const { status, body } = await server.api('POST', '/tasks/1/claim', { as });
      expect(status).toBe(body.error_code ? 409 : 200);
      return body;
    },
  ];
  const results = await Promise.all(times(20, (n) => doors[n % 4](`worker-${n}`)));
  const winners = results.filter(({ error_code }) => error_code !== 'already_claimed');
  expect(winners).toMatchObject([{ claimed_by: (await repo.get(1)).claimed_by, status: 'in_progress' }]);
});
