import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backlog, times } from '../../support/backlog.ts';
import { pausedAt } from '../../support/interrupt.ts';

test('topology gives the waves, refuses a cycle by showing it, and reports one made by hand', async () => {
  const { call, editByHand, taskgate } = backlog(
    Object.fromEntries(
      [334, 335, 337, 338, 339].map((id) => [`tasks/${id}-t/task.md`, `---\nstatus: planned\n---\n# "T" <b>\n`]),
    ),
  );
  expect((await call('topology')).topology).toBe('FLAT');
  for (const [blocker, task] of [
    [334, 337],
    [335, 337],
    [337, 338],
    [337, 339],
  ])
    await call('dependency_add', { task, blocker });
  expect(await call('topology')).toMatchObject({ topology: 'DAG', waves: [[334, 335], [337], [338, 339]] });
  expect((await call('dependencies', { task: 337 })).blocks.map(({ id }) => id)).toEqual([338, 339]);
  expect((await taskgate('graph', '--mermaid')).stdout).toMatch(
    /t334\["334 #34;T#34; #60;b#62; \(planned\)"\].*t337 --> t339/s,
  );
  await expect(call('dependency_add', { task: 334, blocker: 339 })).rejects.toThrow('334 → 339 → 337 → 334');
  editByHand(334, 'status', 'blocked_by: 339\nstatus');
  expect(await call('topology')).toMatchObject({ topology: 'DAG_CYCLIC', cycle: [334, 339, 337, 334] });
});

test('an edge whose writer was paused past its lock cannot close a cycle with one added meanwhile', async () => {
  const { add, start, call, path } = backlog();
  for (const title of 'AB') await add(title);
  const resume = await pausedAt('fdatasyncSync', (options) => start(['dep', 'add', '1', '2'], options));
  utimesSync(path('tasks/.edges.lock'), 1, 1);
  await call('dependency_add', { task: 2, blocker: 1 });
  expect(await resume()).toMatchObject({ code: 1, stderr: expect.stringContaining('cycle') });
});

test('of six edges at once that would make a ring, one is refused', async () => {
  const { add, json } = backlog();
  for (const title of 'ABCDEF') await add(title);
  const results = await Promise.all(
    times(6, (index) => json('dep', 'add', `${index + 1}`, `${((index + 1) % 6) + 1}`)),
  );
  expect(results.flatMap(({ error_code }) => error_code ?? [])).toEqual(['dependency_cycle']);
});

test('ready goes by priority and number; completing a blocker frees its dependent, and cancelling says why not', async () => {
  const { add, ids, setStatus, reports, call } = backlog();
  await add('A');
  await add('B', { priority: 'low' });
  await add('C', { after: [1], priority: 'urgent' });
  await add('D', { after: [2] });
  await add('E');
  expect(await ids('task_ready')).toEqual([1, 5, 2]);
  await setStatus(1, 'completed');
  await setStatus(2, 'cancelled');
  expect(await ids('task_ready')).toEqual([3, 5]);
  expect(reports).toEqual([expect.stringMatching(/4 waits on 2 \(cancelled\).*dep remove 4 2/)]);
  await call('dependency_remove', { task: 4, blocker: 2 });
  expect(await ids('task_ready')).toEqual([3, 4, 5]);
});

test('a parent completes with its last child, up the tree, unless it has gates of its own', async () => {
  const { add, setStatus, ids, outcome } = backlog();
  await add('Gated', { criteria: ['A person agrees'] });
  await add('Upper', { parent: 1 });
  await add('Lower', { parent: 2 });
  for (const title of 'AB') await add(title, { parent: 3 });
  expect(await outcome('task_create', { title: 'Circular', parent: 3, after: [1] })).toBe('dependency_cycle');
  expect(await outcome('task_update', { task: 1, parent: 4 })).toBe('dependency_cycle');
  await setStatus(4, 'completed');
  expect(await ids('task_ready')).toEqual([5]);
  await setStatus(5, 'completed');
  expect(await ids('task_list', { status: ['completed'] })).toEqual([5, 4, 3, 2]);
  expect(await ids('task_ready')).toEqual([1]);
});

test("a parent's blocker holds its children", async () => {
  const { add, ids, call } = backlog();
  await add('First');
  await add('Goal', { after: [1] });
  await add('Part', { parent: 2 });
  await expect(call('dependency_remove', { task: 3, blocker: 1 })).rejects.toThrow('dep remove 2 1');
  expect(await ids('task_ready')).toEqual([1]);
});

test('waiting ends when the last blocker completes, and fails at once when one never will', async () => {
  const { add, call, outcome, setStatus, reports } = backlog();
  await add('A');
  await add('B', { after: [1] });
  expect(await outcome('task_wait_unblocked', { task: 2, timeout: '1ms' })).toBe('wait_timeout');
  reports.length = 0;
  const waiting = call('task_wait_unblocked', { task: 2 });
  await expect.poll(() => reports).toEqual(['Task 2 waits on 1 (planned).']);
  await setStatus(1, 'completed');
  expect((await waiting).id).toBe(2);
  await setStatus(1, 'cancelled');
  expect(await outcome('task_wait_unblocked', { task: 2 })).toBe('not_ready');
});
