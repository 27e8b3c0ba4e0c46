import { expect, test } from 'vitest';
import { backlog, times } from '../support/backlog.ts';
import { killedAt } from '../support/interrupt.ts';

test('every change raises the revision, each hand edit too, and a stale revision is refused', async () => {
  const { add, get, call, outcome, editByHand, setStatus } = backlog();
  const revisions = [(await add('A')).revision];
  revisions.push((await call('task_add_note', { task: 1, text: 'Seen' })).revision);
  for (const title of ['B', 'C']) {
    editByHand(1, /title: .*/, `title: ${title}`);
    revisions.push((await get(1)).revision);
  }
  expect(await outcome('task_update', { task: 1, title: 'Stale', revision: 3 })).toBe('revision_mismatch');
  expect(await outcome('task_set_status', { task: 1, status: 'blocked', from_state: 'in_progress' })).toBe(
    'revision_mismatch',
  );
  revisions.push((await setStatus(1, 'blocked', { revision: 4, from_state: 'planned', reason: 'No key' })).revision);
  revisions.push((await setStatus(1, 'planned', { resolution: 'Key came' })).revision);
  revisions.push((await call('task_link_artifact', { task: 1, target: 'https://example.com/o/r/pull/7' })).revision);
  revisions.push((await setStatus(1, 'planned')).revision);
  expect(revisions).toEqual([1, 2, 3, 4, 5, 6, 7, 7]);
  expect(await call('task_history', { task: 1 })).toMatchObject([
    { kind: 'created', actor: 'tester' },
    { kind: 'note', text: 'Seen' },
    { kind: 'hand_edit', count: 2 },
    { changes: { status: { from: 'planned', to: 'blocked' }, status_detail: { to: 'No key' } } },
    { reason: 'Key came', changes: { status_detail: { to: null } } },
    { kind: 'link', link_kind: 'pr' },
  ]);
});

test('edits and notes at once are all kept, and of those that name one revision one wins', async () => {
  const { add, json, get, call } = backlog();
  await add('Shared');
  await add('Guarded');
  const [guarded] = await Promise.all([
    Promise.all(times(6, (index) => json('set-title', '2', `Title ${index}`, '--if-revision', '1'))),
    ...times(6, (index) => json('edit', '1', '--add', '--label', `l${index}`)),
    ...times(6, (index) => json('note', '1', `n${index}`)),
  ]);
  const { labels, notes, revision } = await get(1);
  expect([labels.length, notes.length, revision]).toEqual([6, 6, 13]);
  expect(guarded.filter(({ error_code }) => error_code === 'revision_mismatch')).toHaveLength(5);
  expect(await call('task_history', { task: 2 })).toHaveLength(2);
});

test('a change that is killed at any step is in the history exactly when it is in the task', async () => {
  const { add, start, get, call } = backlog();
  const seen = new Set();
  for (let step = 1, code = null; code === null; step++) {
    const { id } = await add('A');
    ({ code } = await start(['set-status', `${id}`, 'blocked'], killedAt(step)).done);
    await call('task_set_title', { task: id, title: 'B' });
    const { status, revision } = await get(id);
    seen.add(`${status} ${revision}`);
  }
  expect([...seen]).toEqual(['planned 2', 'blocked 3']);
});
