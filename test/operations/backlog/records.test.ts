import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { callOperation, operations } from '../../../src/operations/table.ts';
import { BOUND_AUTHOR, backlog } from '../../support/backlog.ts';

const FIELDS = {
  type: 'bug',
  priority: 'high',
  labels: ['ui', 'api'],
  assignee: 'sam',
  owner_type: 'human',
  next_action: 'Ask support',
  due: '2020-01-31',
  estimate: '2h',
};

test('every field is kept, can be filtered on, and can be unset', async () => {
  const { add, get, ids, call, root, read, file } = backlog();
  await add('Plain');
  await add('Full', {
    ...FIELDS,
    discovered_from: 1,
    after: [1],
    criteria: ['One'],
    checks: ['npm test'],
    repos: ['.'],
    as: 'finder',
  });
  expect(await get(2)).toMatchObject({
    ...FIELDS,
    discovered_from: 1,
    creator: 'finder',
    summary: 'Full',
    criteria: ['One'],
    repos: [root],
  });
  expect(read(file(2))).toContain('repos: ["."]');
  const { due, ...filters } = {
    ...FIELDS,
    priority: ['high'],
    assignee: '@Sam',
    creator: 'finder',
    discovered_from: 1,
    blocked_by: 1,
  };
  for (const [key, value] of Object.entries({ ...filters, overdue: true, due_by: due, search: 'FULL', number: 2 })) {
    expect(await ids('task_list', { [key]: value }), key).toEqual([2]);
  }
  await call('task_update', {
    task: 2,
    assignee: '',
    due: '',
    remove_labels: ['ui'],
    criteria: ['Two'],
    add: true,
    summary: '## Hard Constraints',
  });
  const { assignee, labels, criteria, summary } = await get(2);
  expect([assignee, labels, criteria, summary]).toEqual([undefined, ['api'], ['One', 'Two'], '\\## Hard Constraints']);
});

test('pages join up, and search looks in bodies in any script', async () => {
  const { add, call, ids } = backlog();
  for (const summary of ['Первый каталог', 'second', 'КАТАЛОГ again']) await add('Task', { summary });
  expect(await call('task_list', { limit: 2 })).toMatchObject({
    tasks: [{ id: 3 }, { id: 2 }],
    next_offset: 2,
    total: 3,
  });
  expect(await call('task_list', { limit: 2, offset: 2 })).toMatchObject({ tasks: [{ id: 1 }], next_offset: null });
  expect(await ids('task_search', { words: ['каталог'] })).toEqual([3, 1]);
});

test('a task is found by each of its names after a rename, and a mistyped one creates nothing', async () => {
  const { add, call, get, outcome, path, area } = backlog();
  const { uid } = await add('Old');
  await call('task_rename', { task: 1, name: 'New name', title: 'New' });
  for (const ref of [1, '001', '#1', '001-old', 'tasks/001-old', path('tasks/001-new-name/task.md'), uid]) {
    expect(await get(ref)).toMatchObject({ slug: '001-new-name', title: 'New', uid });
  }
  const other = area.folder('other', { 'tasks/001-old/task.md': '' });
  for (const task of [2, 'tasks/002-x', 'new', other.path('tasks/001-old'), 'tasks/../001-old', '']) {
    expect(await outcome('task_add_note', { task, text: 'x' })).toBe('task_not_found');
  }
  expect([readdirSync(path('tasks')), (await call('backlog_check')).issues]).toEqual([['001-new-name'], []]);
});

test('an invalid task is hidden but kept, and cannot be invalidated twice', async () => {
  const { add, call, ids, outcome, setStatus } = backlog();
  await add('Mistake');
  expect(await call('task_invalidate', { task: 1, reason: 'Duplicate' })).toMatchObject({
    status: 'cancelled',
    stage: 'invalid',
  });
  expect(await outcome('task_invalidate', { task: 1 })).toBe('already_invalid');
  expect([await ids('task_list'), await ids('task_list', { status: ['all'] })]).toEqual([[], [1]]);
  await setStatus(1, 'planned');
  expect(await ids('task_list')).toEqual([1]);
});

test('stats count the completions of a period with their rounds and cost', async () => {
  const { add, call, setStatus, editByHand, write, file } = backlog();
  for (const title of 'ABC') await add(title);
  for (const id of [1, 2]) {
    await setStatus(id, 'completed');
    write({ [file(id, 'reviews/rounds.jsonl')]: '{"round":1}\n{"round":2}\n' });
    const runs = [0.25, null, 0.5].map((cost_usd, run) =>
      JSON.stringify({ record: 'finished', run_id: `${run}`, usage: { cost_usd } }),
    );
    write({ [file(id, '.runner/journal.jsonl')]: runs.join('\n') });
  }
  editByHand(1, /completed_at: .*/, 'completed_at: 2020-01-15T12:00:00Z');
  expect(await call('task_stats', { since: '7d' })).toMatchObject({
    by_status: { planned: 1, completed: 2 },
    completed: 1,
    rounds: 2,
  });
  expect(await call('task_stats')).toMatchObject({ completed: 2, rounds: 4, cost_usd: 1.5 });
});

test.each([
  [{ due: '02/30/2027' }, 'validation_error'],
  [{ priority: 'whenever' }, 'validation_error'],
  [{ trips: ['../out'] }, 'validation_error'],
  [{ checks: Array.from({ length: 10 }, (_, index) => `${index}`.repeat(9000)) }, 'validation_error'],
  [{ after: [9] }, 'task_not_found'],
  [{ projects: ['nope'] }, 'project_not_found'],
  [{ repos: ['nope'] }, 'repository_not_found'],
])('bad input %# is refused and creates nothing', async (fields, code) => {
  const { outcome, ids } = backlog();
  expect([await outcome('task_create', { title: 'A', ...fields }), await ids('task_list')]).toEqual([code, []]);
});

test('results fit their declared schemas, with no field left out', async () => {
  const { add, root } = backlog();
  await add('A', FIELDS);
  const task = { task: 1 };
  const calls = {
    task_claim: { ...task, as: 'a' },
    task_add_note: { ...task, text: 'x' },
    task_get: task,
    task_history: task,
    task_list: {},
    graph: {},
    task_stats: {},
  };
  for (const [name, input] of Object.entries(calls)) {
    const result = await callOperation(name, input, { cwd: root, env: {}, actor: 'tester' });
    expect((await operations[name].load()).output.parse(result)).toEqual(result);
  }
});

test("the engine's refusal keeps its code in a short command, which loads it from another bundle", async () => {
  const { add, write, file, json } = backlog();
  await add('Worked on');
  write({ [file(1, 'reviews/admissions.jsonl')]: BOUND_AUTHOR });
  expect((await json('set-status', '1', 'completed')).error_code).toBe('gates_not_passed');
  expect((await json('set-status', '1', 'cancelled')).status).toBe('cancelled');
});
