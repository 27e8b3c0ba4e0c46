import { mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DIFF_LIMITS } from '../../../src/operations/board/diff.ts';
import { callOperation, operations } from '../../../src/operations/table.ts';
import { backlog as draining } from '../../drain/support.ts';
import { backlog, times } from '../../support/backlog.ts';
import { sample } from '../../task-agent/sample.ts';

/** Every answer must also fit the schema that OpenAPI publishes for it. */
const readerOf =
  ({ dir }) =>
  async (name, input = {}) => {
    const output = await callOperation(name, input, { cwd: dir, env: {}, actor: 'tester' });
    return (await operations[name].load()).output.parse(output);
  };

const idsByColumn = ({ columns }) =>
  Object.fromEntries(columns.flatMap(({ name, cards }) => (cards.length ? [[name, cards.map(({ id }) => id)]] : [])));

const needs = async (read) => (await read('board_overview')).needs.map(({ id, need }) => `${id} ${need.reason}`);

test('every task is in one column, and whatever is stuck says why', async () => {
  const repo = backlog();
  const read = readerOf(repo);
  await repo.add('Low', { priority: 'low', labels: ['api'] });
  await repo.add('Urgent café', { priority: 'urgent', owner_type: 'human' });
  await repo.add('After', { after: [1] });
  for (const title of ['Claimed', 'Blocked', 'Cancelled', 'Invalid', 'Damaged']) await repo.add(title);
  await repo.add('Orphan', { after: [6] });
  await repo.call('task_claim', { task: 4, as: 'worker' });
  await repo.setStatus(5, 'blocked', { reason: 'No key yet' });
  await repo.setStatus(6, 'cancelled');
  await repo.call('task_invalidate', { task: 7 });
  repo.write({ [repo.file(8)]: Buffer.from([0xff, 0xfe, 0]) });

  const columns = { waiting: [3, 9], ready: [2, 1], implementation: [4], blocked: [5, 8], done: [6] };
  expect(idsByColumn(await read('board_columns'))).toEqual(columns);
  expect(await needs(read)).toEqual(['5 blocked', '8 unreadable', '2 for_a_person', '9 dead_end']);
  for (const search of ['CAFÉ', '#2', '002'])
    expect(idsByColumn(await read('board_columns', { search }))).toEqual({ ready: [2] });
  expect(idsByColumn(await read('board_columns', { labels: ['api'] }))).toEqual({ ready: [1] });
  expect((await read('board_columns', { limit: 1 })).columns[1]).toMatchObject({ total: 2, cards: [{ id: 2 }] });
});

test("the search reads a task's text as it is now, and not the headings that every task has", async () => {
  const repo = backlog();
  const found = async (search) => idsByColumn(await readerOf(repo)('board_columns', { search }));
  await repo.add('Round totals', { summary: 'Half to Even' });
  await repo.add('Order summary');
  expect(await found('totals even')).toEqual({ ready: [1] });
  expect(await found('summary')).toEqual({ ready: [2] });
  repo.editByHand(1, 'to Even', 'up');
  expect(await found('even')).toEqual({});
});

test('work that task-agent left for review is to be continued, and not merely unblocked', async () => {
  const { card } = await readerOf(sample())('board_task', { task: 5 });
  expect(card.need).toMatchObject({ reason: 'unfinished', next: 'taskgate run 5' });
});

test('the longest chain counts only what is left, and a cycle is named', async () => {
  const repo = backlog();
  const read = readerOf(repo);
  for (const after of [[], [1], [2], [3], [], [5], [6], []]) await repo.add('A task', { after });
  expect((await read('board_graph')).chain).toEqual([1, 2, 3, 4]);
  for (const id of [1, 2]) await repo.setStatus(id, 'completed');
  const graph = await read('board_graph');
  expect(graph).toMatchObject({ chain: [5, 6, 7], independent: 1, cycle: null });
  expect(graph.nodes.map(({ id }) => id).sort()).toEqual([2, 3, 4, 5, 6, 7]);
  repo.editByHand(5, 'status:', 'blocked_by: [7]\nstatus:');
  expect(await read('board_graph')).toMatchObject({ chain: [3, 4], cycle: [5, 7, 6, 5] });
});

test('a run that has gone quiet, or lost its watcher, needs a person', async () => {
  const repo = await draining([[]], { author: 'mark began; await never' });
  const read = readerOf(repo);
  await repo.taskgate('run', '1', '--detach');
  await repo.reached('began');
  expect(await read('board_overview')).toMatchObject({ needs: [], running: [{ work: { agent: 'writer', round: 1 } }] });
  // Its first run has not finished, and is not free.
  await expect.poll(async () => (await read('board_overview')).spent.seconds).toBeGreaterThan(0);

  const backdated = () => {
    for (const name of readdirSync(repo.path(repo.file(1, '')))) utimesSync(repo.path(repo.file(1, name)), 1, 1);
    return needs(read);
  };
  await expect.poll(backdated).toEqual(['1 stale']);
  await repo.killWatcher(1);
  expect(await needs(read)).toEqual(['1 unwatched']);
  await repo.taskgate('stop', '1');
});

test('a diff in place leaves out what the user had changed, and one huge file hides no other', async () => {
  const repo = await draining([[]], {
    author: 'seq 200000 > a-huge.txt; echo mine > work.txt; seq 200000',
    reviewer: 'rework',
  });
  const read = readerOf(repo);
  repo.write({ 'README.md': 'Edited before the task.\n' });
  await repo.taskgate('run', '1');
  const { repositories, findings } = await read('board_diff', { task: 1 });
  const [huge, small, ...others] = repositories[0].files;
  expect([huge.cut, small.cut, others]).toEqual([true, false, []]);
  expect(huge.patch.length).toBeLessThanOrEqual(DIFF_LIMITS.fileChars + 1);
  expect(small.patch).toContain('+mine');
  expect(findings).toMatchObject([{ file: 'work.txt', line: 1, moved: false }]);

  const { entries, truncated } = await read('board_output', { task: 1, run: 1 });
  expect([entries.length, entries.at(-1).text, truncated]).toEqual([1000, '200000', true]);
  await expect(read('board_output', { task: 1, run: 99 })).rejects.toMatchObject({ code: 'not_found' });

  repo.script('author', 'printf "moved\\nmine\\n" > work.txt; for n in $(seq 400); do echo $n > "z$n"; done');
  await repo.taskgate('author', '1');
  await repo.taskgate('wait', '1');
  const later = await read('board_diff', { task: 1 });
  expect(later.findings).toMatchObject([{ moved: true }]);
  expect(later.repositories[0]).toMatchObject({ truncated: true, files: times(DIFF_LIMITS.files, () => ({})) });

  // A hand-edited `completed` releases nothing, and must not hide the hold.
  repo.write({
    [repo.file(1, 'task.md')]: repo.read(repo.file(1, 'task.md')).replace(/^status: .*/m, 'status: completed'),
  });
  const [{ holds }] = await read('board_repositories');
  expect(holds).toMatchObject([{ id: 1, standing: 'unreviewed', what_frees_it: expect.stringMatching(/^To free it/) }]);
});

test("isolated work shows only its own change: waiting, without its checkout, and landed on another's", async () => {
  const repo = await draining([[], []]);
  const read = readerOf(repo);
  const changed = async (task) =>
    (await read('board_diff', { task })).repositories[0].files.map(({ patch }) => /b\/(.*)/.exec(patch)[1]);
  await repo.taskgate('drain', '--land', 'manual');
  expect(await needs(read)).toEqual(['1 awaiting_landing', '2 awaiting_landing']);
  expect(await changed(2)).toEqual(['t2.txt']);
  await repo.taskgate('clean');
  expect(repo.checkouts()).toEqual([]);
  expect(await changed(2)).toEqual(['t2.txt']);

  for (const id of ['1', '2']) await repo.taskgate('land', id);
  expect([await changed(1), await changed(2)]).toEqual([['t1.txt'], ['t2.txt']]);
  expect(await needs(read)).toEqual([]);
  const { receipt, spent } = await read('board_task', { task: 2 });
  expect(receipt.landed.commit).toBe(repo.git('rev-parse', 'main'));
  const first = await read('board_task', { task: 1 });
  expect((await read('board_overview')).spent.seconds).toBeCloseTo(spent.seconds + first.spent.seconds);
});

test("no link or path reads a file outside the task's own", async () => {
  const repo = backlog({ 'private/key': 'secret' });
  const read = readerOf(repo);
  for (const title of ['Links', 'Linked folder']) await repo.add(title);
  mkdirSync(repo.path(repo.file(1, 'deliverables')));
  repo.write({ [repo.file(1, 'deliverables/é 1.bin')]: Buffer.from([0, 255]) });
  for (const name of ['deliverables/key', 'findings.md']) {
    repo.sh(`rm -f '${repo.file(1, name)}'`);
    symlinkSync(repo.path('private/key'), repo.path(repo.file(1, name)));
  }
  repo.sh(`rm -rf '${repo.file(2, 'deliverables')}'`);
  symlinkSync(repo.path('private'), repo.path(repo.file(2, 'deliverables')));

  expect(await read('board_deliverable', { task: 1, name: 'é 1.bin' })).toEqual({ base64: 'AP8=' });
  for (const input of [{ name: 'key' }, { name: '../../../private/key' }, { task: 2, name: 'key' }])
    await expect(read('board_deliverable', { task: 1, ...input })).rejects.toMatchObject({ code: 'not_found' });
  expect(JSON.stringify(await read('board_task', { task: 1 }))).not.toContain('secret');
});
