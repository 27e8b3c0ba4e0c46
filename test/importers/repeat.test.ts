import { cpSync, existsSync, readdirSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { times } from '../support/backlog.ts';
import { killedAt, pausedAt } from '../support/interrupt.ts';
import { beads, contentsOf, fixture, importer, warningsOf } from './support.ts';

/** Each task waits on the next, so every edge points at a higher number. */
const chain = (length: number) =>
  beads(Object.fromEntries(times(length, (at) => [`c-${at + 1}`, at + 1 < length ? [`c-${at + 2}`] : []])));

function expectWholeChain(space, length: number) {
  const tasks = space.tasks().filter(({ imported_from }) => imported_from);
  expect(tasks.map(({ title, blocked_by }) => [title, blocked_by])).toEqual(
    times(length, (at) => [`Do c-${at + 1}`, at + 1 < length ? [tasks[at + 1]?.id] : []]),
  );
  expect(new Set(space.tasks().map(({ id }) => id)).size).toBe(space.tasks().length);
  expect(
    readdirSync(space.path('tasks'), { recursive: true }).filter((path) => `${path}`.endsWith('.import.json')),
  ).toEqual([]);
}

test('a second import changes nothing, although the source moved and a task was edited here', async () => {
  const space = importer();
  cpSync(fixture(''), space.path('first'), { recursive: true });
  const { imported } = await space.import('first');
  await space.call('task_update', { task: 1, title: 'Our own words' });
  renameSync(space.path('first'), space.path('second'));
  const before = contentsOf(space.path('tasks'));
  expect(await space.import('second')).toMatchObject({ imported: 0, unchanged: imported });
  expect(contentsOf(space.path('tasks'))).toEqual(before);
});

test.each([3, 250])('%i imported tasks stay out of git, like any others', async (length) => {
  const space = importer({ 'issues.jsonl': chain(length) });
  await space.import('issues.jsonl');
  expect(space.git('status', '--porcelain')).toBe('');
});

test('two backlogs with the same ids are both imported, even from one path', async () => {
  const list = (word) => beads({ 'a-1': [], 'a-2': ['a-1'] }, (id) => ({ title: `${word} ${id}` }));
  const space = importer({ 'issues.jsonl': list('Shop') });
  await space.import('issues.jsonl');
  space.write({ 'issues.jsonl': list('Blog') });
  await space.import('issues.jsonl');
  expect(space.tasks().map(({ blocked_by }) => blocked_by)).toEqual([[], [1], [], [3]]);
  expect(await space.import('issues.jsonl', { source: 'again' })).toMatchObject({ imported: 2 });
  expect(await space.import('issues.jsonl', { source: 'again' })).toMatchObject({ imported: 0 });
});

test('a source that grew adds its new tasks, and says what it left alone', async () => {
  const space = importer({ 'issues.jsonl': beads({ 'a-1': [], 'a-2': [], 'a-3': [] }) });
  await space.import('issues.jsonl');
  space.write({ 'issues.jsonl': beads({ 'a-2': [], 'a-3': ['a-4'], 'a-4': ['a-1'] }).replace('Do a-2', 'Renamed') });
  const result = await space.import('issues.jsonl');
  expect(space.tasks().map(({ blocked_by }) => blocked_by)).toEqual([[], [], [], [1]]);
  expect(warningsOf(result)).toEqual([
    expect.stringMatching(/^a-3: .*dep add 3 4/),
    expect.stringMatching(/^a-2: .*another title as task 2/),
  ]);
});

test('a dry run reports the same and writes nothing', async () => {
  const space = importer();
  const before = contentsOf(space.root);
  const { sources } = await space.import(fixture(''), { dry_run: true });
  expect(contentsOf(space.root)).toEqual(before);
  expect(['tasks', 'data'].filter((name) => existsSync(space.path(name)))).toEqual([]);
  expect((await space.import(fixture(''))).sources).toEqual(sources);
});

test('an import killed along the way continues with the right edges, past a task added meanwhile', async () => {
  let halfway = 0;
  for (let step = 8; ; step += 4) {
    const space = importer({ 'issues.jsonl': chain(3) });
    const { code } = await space.start(['import', 'issues.jsonl'], killedAt(step)).done;
    if (code === 0) break;
    if ([1, 2].includes(space.tasks().length)) halfway++;
    await space.add('Added meanwhile');
    await space.import('issues.jsonl');
    expectWholeChain(space, 3);
  }
  expect(halfway).toBeGreaterThan(1);
});

test.each(['renameSync', 24])('an import that is overtaken before %s adds nothing twice', async (step) => {
  const space = importer({ 'issues.jsonl': chain(5) });
  await space.add('Already here');
  const resume = await pausedAt(step, (options) => space.start(['import', 'issues.jsonl'], options));
  await space.add('Added meanwhile');
  await space.import('issues.jsonl');
  expect(await resume()).toMatchObject({ code: 0 });
  expectWholeChain(space, 5);
});

test('racing imports make each task once', async () => {
  const space = importer({ 'issues.jsonl': chain(210) });
  const results = await Promise.all(times(3, () => space.json('import', 'issues.jsonl')));
  expect(results.map(({ imported, unchanged }) => imported + unchanged)).toEqual([210, 210, 210]);
  expect(results.reduce((sum, { imported }) => sum + imported, 0)).toBe(210);
  expectWholeChain(space, 210);
});

test('progress is reported as a bar', async () => {
  const space = importer({ 'issues.jsonl': chain(120) });
  await space.import('issues.jsonl');
  expect(space.reports.at(-1)).toMatch(/^Importing █{20}░{4} 100\/120$/);
});
