import { symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { beads, importer } from './support.ts';

test('a bad record is named and hides no other, and the command exits 1', async () => {
  const lines = [
    beads({ 'a-1': [] }),
    '{"id": "a-2", "title": \n',
    '{"id": "a-3"}\n',
    beads({ 'a-4': [] }, () => ({ description: 'x'.repeat(2 ** 20) })),
    `{"id": "a-5", "title": "Deep", "metadata": ${'['.repeat(50_000)}${']'.repeat(50_000)}}\n`,
    beads({ 'a-6': [] }, () => ({ title: 'Colour \x1b[31m', metadata: 'y'.repeat(100_000) })),
  ];
  const space = importer({ 'issues.jsonl': lines.join('') });
  const { code, stdout } = await space.taskgate('import', 'issues.jsonl');
  expect(code).toBe(1);
  for (const part of [
    'line 2: not valid JSON',
    'a-3: title: is required',
    'a-4: task.md would be over its limit',
    'line 5: nested more than 64',
    'Imported 2 tasks',
  ])
    expect(stdout).toContain(part);
  expect(stdout).not.toContain('\x1b');
  expect(JSON.parse(space.read(space.file(2, 'source.json'))).metadata).toHaveLength(100_000);
});

test('input past a limit, or of no known kind, is refused with its cause', async () => {
  const space = importer({
    'many.jsonl': beads({ 'a-1': [] }) + '{}\n'.repeat(100_001),
    'huge.jsonl': '',
    'broken/tasks.json': '{\n"master": {\n"tasks": [1 2]}}',
    'other/package.json': '{"name": "shop"}',
    'tasks.db': '',
  });
  truncateSync(space.path('huge.jsonl'), 2 ** 28 + 1);
  const refusals = {
    'many.jsonl': 'limit of 100000 records',
    'huge.jsonl': 'over the limit',
    broken: 'not valid JSON at line 3',
    other: 'Found no tasks',
    'tasks.db': 'is a database',
    typo: 'does not exist',
  };
  for (const [path, cause] of Object.entries(refusals)) await expect(space.import(path)).rejects.toThrow(cause);
  expect(space.tasks()).toEqual([]);
});

test('a link in a backlog does not pull another file into a task', async () => {
  const space = importer({ 'private.txt': 'Not for agents.', 'work-items/pending/001-one.md': 'One.' });
  symlinkSync(space.path('private.txt'), space.path('work-items/pending/002-two.md'));
  const { sources } = await space.import('work-items');
  expect(sources[0].skipped).toMatchObject([
    { record: 'pending/002-two.md', reason: expect.stringContaining('symbolic link') },
  ]);
  expect(space.tasks()).toHaveLength(1);
});

test('an empty item and the subtasks of a broken task are named, and pasted control characters are dropped', async () => {
  const tasks = [
    { id: 1, subtasks: [{ id: 1, title: 'Orphan' }] },
    { id: 2, title: '\x1b[32mGreen\x1b[0m', details: 'One\0\rTwo' },
  ];
  const space = importer({ 'work-items/pending/001-one.md': '', 'tasks.json': JSON.stringify({ tasks }) });
  const { sources } = await space.import('.');
  expect(sources.flatMap(({ skipped }) => skipped.map(({ record }) => record))).toEqual([
    'master/1',
    'master/1.1',
    'pending/001-one.md',
  ]);
  expect(space.tasks()).toMatchObject([
    { folder: '001-green', body: expect.stringContaining('## Details\nOne\nTwo\n') },
  ]);
});

test("a project's test data is not imported as its backlog, unless it is named", async () => {
  const space = importer({ 'shop/test/fixtures/issues.jsonl': beads({ 'a-1': [] }) });
  expect((await space.taskgate('import', 'shop')).stderr).toContain('Found no tasks');
  expect((await space.taskgate('import', 'shop/test/fixtures')).stdout).toContain('Imported 1 task');
});
