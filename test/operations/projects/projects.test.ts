import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BOUND_AUTHOR, backlog, times } from '../../support/backlog.ts';

const STAGES = 'triage specifying ready_for_build building reviewing security_review qa_review release_pending'.split(
  ' ',
);

test('of several that create one slug at once, one wins', async () => {
  const { taskgate, path } = backlog();
  const results = await Promise.all(
    times(4, () =>
      taskgate('create_project', '--title', 'Shop', '--slug', 'shop', '--with-status', '--with-artifacts-dir'),
    ),
  );
  expect(results.map(({ code, stdout }) => `${code} ${stdout}`).sort()).toEqual([
    `0 ${path('data/projects/shop')}\n`,
    '1 ',
    '1 ',
    '1 ',
  ]);
  expect(readdirSync(path('data/projects'), { recursive: true }).sort()).toEqual([
    'shop',
    'shop/artifacts',
    'shop/project.md',
    'shop/status.md',
  ]);
});

test('an archived project keeps its tasks and takes no new ones', async () => {
  const { call, add, outcome, ids } = backlog();
  await call('project_create', { title: 'The Shop', summary: 'Sells\n## Status\nthings' });
  await add('A', { projects: ['the-shop'] });
  await add('B');
  await call('project_archive', { project: 'the-shop' });
  expect(await call('project_list')).toEqual([]);
  expect(await call('project_get', { project: 'the-shop' })).toMatchObject({
    status: 'archived',
    tasks: { planned: 1 },
  });
  expect(await ids('task_list', { project: 'the-shop' })).toEqual([1]);
  expect(await outcome('task_create', { title: 'C', projects: ['the-shop'] })).toBe('validation_error');
  expect(await outcome('project_create', { title: 'The shop' })).toBe('duplicate_slug');
  expect(await outcome('task_list', { project: 'shpo' })).toBe('project_not_found');
});

test('delivery stages go in order, blocking returns to the same stage, and done passes no gate by', async () => {
  const { call, add, outcome, ids, write, file } = backlog();
  await call('project_create', { title: 'Shop', workflow: 'delivery' });
  for (const title of 'AB') expect((await add(title, { projects: ['shop'] })).stage).toBe('new');
  for (const [index, to_state] of STAGES.entries()) {
    expect(await outcome('task_transition', { task: 1, to_state: STAGES[index + 1] ?? 'new' })).toBe(
      'invalid_transition',
    );
    for (const task of [1, 2]) await call('task_transition', { task, to_state });
    expect((await call('task_transition', { task: 1, to_state: 'blocked' })).stage).toBe('blocked');
    expect((await call('task_transition', { task: 1, to_state })).status).toBe(index < 3 ? 'planned' : 'in_progress');
    expect(await ids('task_ready')).toEqual(to_state === 'ready_for_build' ? [1, 2] : []);
  }
  expect(await call('task_transition', { task: 1, to_state: 'done' })).toMatchObject({
    status: 'completed',
    stage: 'done',
  });
  write({ [file(2, 'reviews/admissions.jsonl')]: BOUND_AUTHOR });
  expect(await outcome('task_transition', { task: 2, to_state: 'done' })).toBe('gates_not_passed');
});
