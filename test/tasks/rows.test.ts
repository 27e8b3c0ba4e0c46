import { renameSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backlog, times } from '../support/backlog.ts';

const file = (id: number, status = 'planned') => ({
  [`tasks/${`${id}`.padStart(3, '0')}-t/task.md`]: `---\ntitle: "T${id}"\nstatus: "${status}"\n---\n`,
});

/** Enough tasks for every cache to be used, listed until they are old enough to be cached. */
async function cached() {
  const made = backlog(Object.assign({}, ...times(210, (index) => file(index + 1))));
  await expect.poll(async () => (await made.json('list')) && made.read('.state/index')).toContain('T210');
  return made;
}

test('a cache that is deleted, cut short, garbage or unwritable changes no answer', async () => {
  const { json, path, write } = await cached();
  const answers = () => Promise.all([json('list'), json('show', '7')]);
  const expected = await answers();
  for (const damage of [
    () => ['index', 'folders'].map((name) => truncateSync(path('.state', name), 100)),
    () => write({ '.state/index': '[[1]]', '.state/folders': '\0\0' }),
    () => rmSync(path('.state'), { recursive: true }),
    // A file in the folder's place cannot be written into even by root.
    () => [rmSync(path('.state'), { recursive: true }), write({ '.state': '' })],
  ]) {
    damage();
    expect(await answers()).toEqual(expected);
  }
});

test('a hand edit that keeps the size and the time, a new folder, a rename and a removal all show at once', async () => {
  const { json, path, write, ids } = await cached();
  await ids('task_list');
  const { atime, mtime } = statSync(path('tasks/005-t/task.md'));
  write({ ...file(5, 'blocked'), ...file(300, 'blocked'), 'tasks/009-twin/task.md': '# Twin' });
  utimesSync(path('tasks/005-t/task.md'), atime, mtime);
  renameSync(path('tasks/006-t'), path('tasks/006-moved'));
  rmSync(path('tasks/007-t'), { recursive: true });
  expect((await json('list', '--status', 'blocked')).map(({ id }) => id)).toEqual([300, 5]);
  expect(await ids('task_list', { status: ['blocked'] })).toEqual([300, 5]);
  expect((await json('show', '006-t')).slug).toBe('006-moved');
  expect((await json('show', '7')).error_code).toBe('task_not_found');
  expect((await json('show', '9')).error_code).toBe('ambiguous_task');
});

test('a broken file is named with its line, keeps its number, and hides nothing else', async () => {
  const { add, ids, reports, call, outcome } = backlog({
    ...file(1),
    'tasks/002-bad/task.md': '---\ntitle: A\nlabels: [a\n---\n',
  });
  expect((await add('Next', { after: [2] })).id).toBe(3);
  expect(await ids('task_list')).toEqual([3, 2, 1]);
  expect(reports).toEqual([expect.stringContaining('002-bad/task.md:3:')]);
  expect(await ids('task_ready')).toEqual([1]);
  expect(await ids('task_search', { words: ['next'] })).toEqual([3]);
  expect(await outcome('task_set_status', { task: 2, status: 'planned' })).toBe('invalid_file');
  expect((await call('backlog_check', { fix: true })).issues).toEqual([expect.stringContaining('002-bad/task.md:3:')]);
});
