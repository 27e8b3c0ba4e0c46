import { expect, test } from 'vitest';
import { backlog } from '../support/backlog.ts';

async function branches(ours, theirs) {
  const made = backlog({ 'taskgate.yaml': 'track: true\n' });
  const commit = () => made.sh('git add -A && git commit -qm Change');
  await made.add('Shared');
  await made.add('Other');
  commit();
  made.git('checkout', '-qb', 'theirs');
  await theirs(made);
  commit();
  made.git('checkout', '-q', 'main');
  await ours(made);
  commit();
  made.git('merge', '--no-edit', 'theirs');
  return made;
}

test('branches that changed different tasks, and added notes to the same one, merge without conflict', async () => {
  const change =
    (task) =>
    async ({ call, setStatus }) => {
      await setStatus(task, 'blocked');
      await call('task_add_note', { task: 1, text: 'The same words' });
    };
  const { get } = await branches(change(1), change(2));
  expect(await get(1)).toMatchObject({ status: 'blocked', notes: [{}, {}], revision: 4 });
  expect((await get(2)).status).toBe('blocked');
});

test('two branches that created the same numbers show both, and the fix renumbers one side with its edges', async () => {
  const work =
    (side, created_at, dependent) =>
    async ({ add, call, editByHand }) => {
      await add(`${side} base`);
      await add(`${side} next`, { after: [3] });
      await call('dependency_add', { task: dependent, blocker: 4 });
      for (const id of [3, 4]) editByHand(id, /created_at: .*/, `created_at: "${created_at}"`);
    };
  const { ids, call, get } = await branches(work('Our', '2027-01-01', 1), work('Their', '2027-01-02', 2));
  expect(await ids('task_list')).toEqual([4, 4, 3, 3, 2, 1]);
  expect((await call('backlog_check')).issues).toHaveLength(2);
  expect(await call('backlog_check', { fix: true })).toMatchObject({ issues: [], notes: [] });
  const tasks = await Promise.all([1, 2, 3, 4, 5, 6].map(get));
  expect(tasks.map(({ title, blocked_by }) => `${title}:${blocked_by}`)).toEqual([
    'Shared:4',
    'Other:6',
    'Our base:',
    'Our next:3',
    'Their base:',
    'Their next:5',
  ]);
});

test('an edge whose meaning git cannot tell is left and named', async () => {
  const twin = (slug) => ({ [`tasks/${slug}/task.md`]: '---\nstatus: planned\n---\n' });
  const { call, get } = backlog({
    ...twin('001-a'),
    ...twin('001-b'),
    'tasks/002-c/task.md': '---\nstatus: planned\nblocked_by: [1]\n---\n',
  });
  expect((await call('backlog_check', { fix: true })).notes).toEqual([
    expect.stringMatching(/002-c: blocked_by still names 1.*003-b/),
  ]);
  expect((await get(2)).blocked_by).toEqual([1]);
});
