import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { operations } from '../../src/operations/table.ts';
import { contentsOf, importer, warningsOf } from './support.ts';

async function lived() {
  const space = importer({
    'tasks/007-by-hand/task.md':
      '---\r\n# Ask first\r\ntitle: Fix: login\r\nstatus: planned\r\npoints: 3\r\n---\r\nRight \u202eto left\u0085\r\n',
    'tasks/007-by-hand/plan.md': '# Plan\n',
  });
  await space.call('project_create', { title: 'Shop', with_decisions: true });
  await space.add('Checkout', { projects: ['shop'], checks: ['npm test'], criteria: ['Takes a card'] });
  await space.add('Totals', { parent: 8, after: [7], discovered_from: 7 });
  await space.call('dependency_add', { task: 7, blocker: (await space.add('Keys')).id });
  await space.call('task_add_note', { task: 9, text: 'Mind the rounding.' });
  await space.call('task_link_artifact', { task: 9, target: 'https://example.com/pull/1' });
  await space.call('task_update', { task: 9, priority: 'high' });
  space.write({
    [space.file(9, 'task_contract.json')]: '{"checks": ["make"]}\n',
    [space.file(9, 'deliverables/logo.png')]: Buffer.from([0x89, 0xff, 0]),
  });
  return space;
}

test('an export comes back byte for byte in an empty workspace, and only once', async () => {
  const from = await lived();
  const to = importer({ 'all.jsonl': (await from.taskgate('export')).stdout });
  const result = await to.import('all.jsonl');
  expect(warningsOf(result)).toEqual([expect.stringMatching(/brings checks.*008-checkout, 009-totals$/)]);
  for (const dir of ['tasks', 'data']) expect(contentsOf(to.path(dir))).toEqual(contentsOf(from.path(dir)));
  expect(await to.import('all.jsonl')).toMatchObject({ imported: 0, unchanged: 4 });
  expect(await from.import(to.path('all.jsonl'))).toMatchObject({ imported: 0, unchanged: 4 });
});

test('in a workspace with tasks, edges follow the new numbers and the history stays whole', async () => {
  const [from, to] = [await lived(), importer()];
  await to.add('Already here');
  await from.call('backlog_export', { file: to.path('all.jsonl') });
  await to.import('all.jsonl');
  expect(to.tasks().slice(1)).toMatchObject([
    { folder: '002-by-hand', blocked_by: [5], text: expect.stringMatching(/# Ask first\n[\s\S]*points: 3/) },
    { folder: '003-checkout', checks: ['npm test'] },
    { folder: '004-totals', parent: 3, blocked_by: [2], discovered_from: 2 },
    { folder: '005-keys' },
  ]);
  expect(to.tasks()[3].history).toEqual([
    ...from.tasks()[2].history,
    expect.objectContaining({ reason: 'imported from 009-totals' }),
  ]);
  expect(await to.call('backlog_check')).toMatchObject({ issues: [] });
  expect(await to.import('all.jsonl')).toMatchObject({ imported: 0 });
});

test('an export carries no approval, and cannot write outside its folders', async () => {
  const from = importer();
  await from.add('One');
  from.write({ [from.file(1, 'reviews/rounds.jsonl')]: '{}\n', [from.file(1, '.runner/runner.json')]: '{}\n' });
  const [header, task] = (await from.call('backlog_export')).text.trim().split('\n').map(JSON.parse);
  expect(Object.keys(task.files)).toEqual(['plan.md', 'task.md']);

  const to = importer();
  for (const path of ['../../escaped', '/escaped', 'reviews/receipts.jsonl', '.runner/runner.json', 'plan.md/inner']) {
    to.write({
      'all.jsonl': [header, { ...task, files: { ...task.files, [path]: '' } }]
        .map((line) => JSON.stringify(line))
        .join('\n'),
    });
    expect(await to.import('all.jsonl')).toMatchObject({ imported: 0, unreadable: 1 });
  }
  to.write({
    'all.jsonl': [header, { ...task, slug: '1-a/../../escaped' }].map((line) => JSON.stringify(line)).join('\n'),
  });
  expect(await to.outcome('backlog_import', { path: 'all.jsonl' })).toBe('invalid_file');
  expect(existsSync(to.path('tasks'))).toBe(false);
});

test('commands arrive only from an export that was named, by a caller who may set commands', async () => {
  const space = importer({ 'found/README.md': '' });
  await space.add('One', { checks: ['make'] });
  await space.call('backlog_export', { file: 'found/issues.jsonl' });
  await expect(importer().import(space.path('found'))).rejects.toThrow('Name the file itself');
  expect(operations.backlog_import.access).toBe('execute');
});

test('an export that was cut short is refused, and export replaces only an export', async () => {
  const space = importer({ 'notes.txt': 'Mine.\n' });
  await space.add('One');
  const { text } = await space.call('backlog_export');
  await expect(importer({ 'cut.jsonl': text.split('\n')[0] }).import('cut.jsonl')).rejects.toThrow(
    'holds 0 of 1 records',
  );
  await expect(space.call('backlog_export', { file: 'notes.txt' })).rejects.toThrow('is not an export');
  for (const _again of [1, 2]) await space.call('backlog_export', { file: 'all.jsonl' });
  expect([space.read('notes.txt'), space.read('all.jsonl')]).toEqual(['Mine.\n', text]);
});

test('an export says what it leaves out, so that nobody takes it for a backup', async () => {
  const space = importer();
  await space.add('One');
  expect((await space.call('backlog_export')).warnings).toEqual([]);
  space.write({ [space.file(1, '.runner/runner.json')]: '{}\n', [space.file(1, 'deliverables/.editorconfig')]: '' });
  const { stderr } = await space.taskgate('export');
  expect(stderr).toContain('reviews, receipts and runs of 1 task are left out, so this is no backup');
  expect(stderr).toContain('deliverables/.editorconfig is left out');
});
