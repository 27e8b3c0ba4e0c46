import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contentsOf, fixture, importer, warningsOf } from './support.ts';

async function imported(name: string) {
  const space = importer();
  const result = await space.import(fixture(name));
  return { space, result, tasks: space.tasks(), warnings: warningsOf(result) };
}

test('kanban-agent: the folder gives the status, and the front matter is not read as YAML', async () => {
  const { tasks, result } = await imported('kanban');
  expect(result.sources[0].tasks.map(({ original_id }) => original_id)).toEqual(['008', '009', '010']);
  expect(tasks).toMatchObject([
    { title: 'Add the cart', status: 'completed', priority: 'high' },
    {
      title: 'choose a mailer',
      status: 'blocked',
      status_detail: 'Waiting for the contract.',
      body: expect.stringContaining('## Blocked\nWaiting for the contract.'),
    },
    {
      title: 'Fix: login fails, see #12',
      status: 'planned',
      priority: 'low',
      type: 'bug',
      date: '2026-03-14',
      blocked_by: [1, 2],
    },
  ]);
  expect(tasks[2].criteria).toEqual(['A session lasts a day', 'Logging out ends it']);
  expect(tasks[2].text).toContain('source_needs_migration: "true"');
});

test('Backlog.md: old prefixes, padded and reused ids, markers and old dates', async () => {
  const { tasks, warnings } = await imported('backlog-md');
  expect(tasks).toMatchObject([
    { title: 'Wishlist', status: 'blocked', status_detail: 'draft' },
    { title: 'Checkout', status: 'completed', assignee: '@ana', date: '2025-03-14' },
    { title: 'Old experiment', status: 'cancelled' },
    { title: 'Totals', status: 'blocked', parent: 2 },
    {
      title: 'Coupons',
      status: 'planned',
      blocked_by: [4, 2],
      assignee: '@ana, @bo',
      labels: ['money'],
      created_at: '2026-03-14T09:30:00+00:00',
    },
  ]);
  expect(tasks[4].criteria).toEqual(['A coupon applies once', 'An expired one is refused']);
  expect(tasks[4].body).toContain('---\n\n### Acceptance Criteria\nThis heading is part of the description.');
  expect(tasks[4].notes[0]).toBe('@bo: Mind the rounding.');
  expect(warnings).toEqual([
    expect.stringMatching(/^SHOP-4: another task has the same id/),
    expect.stringMatching(/^SHOP-4.1: its status "Testing" is unknown/),
    expect.stringMatching(/^SHOP-4.10: its blocker task-77 was not imported/),
  ]);
});

test("Backlog.md's archive is never read as work to do", async () => {
  await expect(importer().import(fixture('backlog-md/backlog/archive'))).rejects.toThrow(
    /Name the whole backlog, .*backlog\.$/,
  );
});

test('beads: only blocking edges block, a missing priority is the highest, and only work is imported', async () => {
  const { tasks, result, space } = await imported('beads');
  expect(tasks).toMatchObject([
    { title: 'Checkout', type: 'epic', priority: 'high', created_at: '2026-03-14T17:00:00+00:00' },
    {
      title: 'Café totals',
      priority: 'urgent',
      parent: 1,
      blocked_by: [],
      estimate: '90m',
      notes: ['ana: Started on paper.'],
      criteria: ['Rounds once', 'Handles zero'],
    },
    { status: 'blocked', status_detail: 'deferred', priority: 'low', blocked_by: [2], discovered_from: 1 },
    { title: 'Fall back to cheques', status: 'blocked', blocked_by: [] },
  ]);
  expect(tasks[1].text).toContain('source_relations: ["related sh-9f"]');
  expect(tasks[1].history).toContainEqual(expect.objectContaining({ kind: 'link', target: 'gh-12' }));
  expect(result.sources[0].skipped.map(({ record }) => record)).toEqual(['sh-x1', 'sh-x2', 'sh-x3', 'tip']);
  expect(await space.ids('task_ready')).toEqual([2]);
});

test('beads: `bd show --json` holds whole issues where an export holds edges', async () => {
  const first = { id: 'a-1', title: 'First', priority: 2 };
  const second = { id: 'a-2', title: 'Second', dependencies: [{ ...first, dependency_type: 'blocks' }] };
  const space = importer({ 'shown.json': JSON.stringify([first, second], null, 2) });
  await space.import('shown.json');
  expect(space.tasks().map(({ blocked_by }) => blocked_by)).toEqual([[], [1]]);
});

test('task-master: ids repeat across tags, and a subtask names its sibling first', async () => {
  const { tasks, warnings } = await imported('task-master');
  expect(tasks).toMatchObject([
    { status: 'completed', priority: 'urgent', body: expect.stringContaining('## Details\nKeep it in the session.') },
    { blocked_by: [1], criteria: ['Takes a card', 'Sends a receipt'] },
    { title: 'Form', status: 'in_progress', parent: 2, priority: 'high' },
    { title: 'Charge', parent: 2, blocked_by: [3, 5] },
    { title: 'Keys', blocked_by: [3] },
    { title: 'App shell', status: 'cancelled', labels: ['mobile'] },
    { title: 'Icon', status: 'cancelled', parent: 6 },
  ]);
  expect(warnings[0]).toContain('as a label: master, mobile');
  expect(warnings).toContain('master/2.2: its dependency 3 names no sibling, so it is read as task 3');
});

test('task-master: a legacy file that the tool has since moved to a tag is the same backlog', async () => {
  const tasks = [{ id: 1, title: 'One', status: 'pending' }];
  const space = importer({
    'old/tasks/tasks.json': JSON.stringify({ tasks }),
    'new/.taskmaster/tasks/tasks.json': JSON.stringify({ master: { tasks } }),
  });
  expect(await space.import('old')).toMatchObject({ imported: 1 });
  expect(await space.import('new')).toMatchObject({ imported: 0, unchanged: 1 });
});

test('Claude Code: 2 comes before 10, and an edge stored on one end counts', async () => {
  expect((await imported('claude-code')).tasks).toMatchObject([
    { title: 'Café cart', status: 'in_progress', assignee: 'builder', priority: 'high' },
    { title: 'Checkout', blocked_by: [1] },
  ]);
});

test("Claude Code: several projects' lists are not mixed, and a plain graph reads the same", async () => {
  const task = (id, blockedBy) => JSON.stringify({ id, subject: `Step ${id}`, status: 'pending', blockedBy });
  const space = importer({
    ...{ 'home/.claude/tasks/one/1.json': task('1', []), 'home/.claude/tasks/two/1.json': task('1', []) },
    ...{ '.tasks/task_1.json': task(1, []), '.tasks/task_2.json': task(2, [1]) },
  });
  await expect(space.import('home')).rejects.toThrow('Name one: one, two.');
  await space.import('.');
  expect(space.tasks().map(({ blocked_by }) => blocked_by)).toEqual([[], [1]]);
});

test('wood-fired-tasks: edges point from the blocker, and a missing page is noticed', async () => {
  const { tasks, warnings, space } = await imported('wood-fired');
  expect(tasks).toMatchObject([
    { title: 'Café cart', status: 'completed', blocked_by: [], projects: ['data/projects/shop/project.md'] },
    {
      blocked_by: [1],
      labels: ['money'],
      criteria: ['Takes a card'],
      notes: ['ana: Cards first.'],
      created_at: '2026-03-14T09:30:00+00:00',
    },
    { status: 'blocked', status_detail: 'backlogged', parent: 2, blocked_by: [] },
  ]);
  expect(warnings).toEqual([
    expect.stringContaining('the list goes on'),
    expect.stringMatching(/^5: "closed" may mean/),
  ]);
  expect(await space.call('project_get', { project: 'shop' })).toMatchObject({ title: 'Shop' });
});

test('no foreign field becomes a check, and the source is not touched', async () => {
  const before = contentsOf(fixture(''));
  const { tasks, result, space } = await imported('');
  expect(result.sources).toHaveLength(6);
  expect(tasks.filter(({ text }) => text.includes('source_checks'))).toHaveLength(2);
  expect(tasks.flatMap(({ checks, repos }) => [...checks, ...repos])).toEqual([]);
  expect(await space.call('backlog_check')).toMatchObject({ issues: [] });
  expect(contentsOf(fixture(''))).toEqual(before);
});

test('files saved with a BOM and CRLF are the same tasks', async () => {
  const { tasks } = await imported('');
  const space = importer();
  cpSync(fixture(''), space.path('saved'), { recursive: true });
  for (const path of Object.keys(contentsOf(space.path('saved'))))
    space.write({ [`saved/${path}`]: `\ufeff${space.read(`saved/${path}`).replaceAll('\n', '\r\n')}` });
  await space.import('saved');
  const essence = ({ title, status, body, blocked_by, parent, notes }) => ({
    title,
    status,
    body,
    blocked_by,
    parent,
    notes,
  });
  expect(space.tasks().map(essence)).toEqual(tasks.map(essence));
});

test('Backlog.md: what is not a task, and a subtask that is missing, are named', async () => {
  const space = importer({
    'backlog/tasks/task-1 - One.md':
      '---\nid: task-1\ntitle: One\nsubtasks: [task-1.1]\n---\n## Definition of Done\n- [ ] #1 Tidy\n',
    'backlog/milestones/m-1 - Launch.md': '---\nid: m-1\ntitle: Launch\n---\n',
  });
  const result = await space.import('backlog');
  expect(result.sources[0].skipped).toMatchObject([{ record: 'milestones/m-1 - Launch.md', unreadable: false }]);
  expect(warningsOf(result)).toEqual(['task-1: its subtask task-1.1 was not imported']);
  expect(space.tasks()[0].body).toContain('- [ ] Tidy');
});

test('wood-fired-tasks: projects with like names stay apart, and none loses its charter', async () => {
  const projects = [
    { id: 1, name: 'C API', value_charter: { mission: 'Speed' } },
    { id: 2, name: 'C++ API' },
    { id: 3, name: 'Idle' },
  ];
  const tasks = [1, 2, 2].map((project_id, id) => ({ id, title: `Task ${id}`, status: 'open', project_id }));
  const space = importer({ 'saved.json': JSON.stringify({ projects, tasks }) });
  const [source] = (await space.import('saved.json')).sources;
  expect(source).toMatchObject({ projects: ['c-api', 'project-2-c-api'], skipped: [{ record: 'Idle' }] });
  expect(space.tasks().map(({ projects }) => projects[0].split('/')[2])).toEqual([
    'c-api',
    'project-2-c-api',
    'project-2-c-api',
  ]);
  expect(space.read('data/projects/c-api/source.json')).toContain('Speed');
});

test('a task that arrives in progress says that nothing will take it, from any tool or an export', async () => {
  const { space, warnings } = await imported('claude-code');
  const notOffered = expect.stringContaining('in progress, so it is not offered as work');
  expect(warnings).toContainEqual(notOffered);
  const to = importer({ 'all.jsonl': (await space.call('backlog_export')).text });
  expect(warningsOf(await to.import('all.jsonl'))).toEqual([notOffered]);
});
