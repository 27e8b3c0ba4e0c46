import { expect, onTestFinished, test, vi } from 'vitest';
import { backlog, times } from '../../support/backlog.ts';

test('of twenty claims at once, one wins and nineteen are told who has it', async () => {
  const { add, json, get } = backlog();
  await add('Wanted');
  const results = await Promise.all(times(20, (index) => json('claim', '1', '--as', `agent-${index}`)));
  const { claimed_by, revision } = await get(1);
  expect(results.filter(({ error_code }) => error_code === 'already_claimed')).toHaveLength(19);
  expect([revision, ...new Set(results.map((result) => result.claimed_by))]).toEqual([2, claimed_by]);
});

test('twenty that ask for the next task at once, even under one name, get different ones', async () => {
  const { add, json, outcome } = backlog();
  for (const title of times(20, String)) await add(title);
  const results = await Promise.all(times(20, () => json('claim', '--as', 'agent')));
  expect(results.map(({ id }) => id).sort((a, b) => a - b)).toEqual(times(20, (index) => index + 1));
  expect(await outcome('task_claim', { as: 'late' })).toBe('nothing_ready');
});

test("a lease is renewed by its holder's activity and by nobody else's, and lapses by itself", async () => {
  const { add, call, ids, outcome, get } = backlog();
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'] });
  const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
  await add('A');
  await call('task_claim', { task: 1, as: 'first' });
  pass(20);
  await call('task_add_note', { task: 1, text: 'Working', as: 'first' }, 'elsewhere');
  pass(20);
  await call('task_claim', { task: 1, as: 'first' });
  pass(29);
  await call('task_add_note', { task: 1, text: 'Any news?' }, 'onlooker');
  expect([await ids('task_ready'), await outcome('task_claim', { task: 1, as: 'second' })]).toEqual([
    [],
    'already_claimed',
  ]);
  pass(2);
  expect([await ids('task_ready'), (await get(1)).claimed_by]).toEqual([[1], undefined]);
  expect((await call('task_claim', { as: 'second' })).claimed_by).toBe('second');
  expect(await outcome('task_release', { task: 1, as: 'first' })).toBe('already_claimed');
  expect((await call('task_release', { task: 1 })).status).toBe('planned');
});

test('a task that is finished, blocked or waiting cannot be claimed', async () => {
  const { add, outcome } = backlog();
  await add('A', { status: 'completed' });
  await add('B', { status: 'blocked' });
  await add('C', { after: [2] });
  for (const task of [1, 2, 3]) expect(await outcome('task_claim', { task, as: 'agent' })).toBe('not_ready');
});
