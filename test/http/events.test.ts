import { expect, test } from 'vitest';
import { LIMITS } from '../../src/http/limits.ts';
import { backlog, times } from '../support/backlog.ts';
import { scratch } from '../support/scratch.ts';
import { scriptedAgents, serve } from '../support/servers.ts';

const row = (fields: object) => ({ event: 'task', task: expect.objectContaining(fields) });

test('every change is announced, whoever made it', async () => {
  const repo = scratch().repository();
  const server = await serve(repo);
  const stream = await server.events();

  await repo.taskgate('add', 'First');
  await stream.until({ workspace: 'repo', id: 1, ...row({ title: 'First' }) });
  repo.sh('sed -i.bak s/planned/blocked/ tasks/001-first/task.md');
  await stream.until(row({ status: 'blocked' }));
  repo.write({ 'tasks/001-first/task.md': repo.read('tasks/001-first/task.md').replace('blocked', 'cancelled') });
  await stream.until(row({ status: 'cancelled' }));

  await server.call('task_rename', { task: 1, name: 'renamed' });
  await stream.until({ event: 'task', slug: '001-first', task: null });
  const changes = [
    [() => server.call('task_add_note', { task: 1, text: 'Noted' }), { event: 'task', slug: '001-renamed' }],
    [() => repo.write({ 'tasks/001-renamed/status.json': '{}' }), { event: 'run', id: 1 }],
    [() => repo.write({ 'tasks/001-renamed/.runner/journal.jsonl': '' }), { event: 'run', id: 1 }],
    [() => repo.sh('echo >> tasks/001-renamed/.runner/journal.jsonl'), { event: 'run', id: 1 }],
    [() => repo.write({ '.state/drains/one/status.json': '{}' }), { event: 'drain' }],
    [() => server.call('project_create', { title: 'Shop' }), { event: 'project', slug: 'shop' }],
    [() => repo.write({ 'taskgate.yaml': 'track: false' }), { event: 'settings' }],
    [() => repo.sh('mv tasks gone'), { event: 'task', slug: '001-renamed', task: null }],
    [() => repo.sh('mv gone tasks'), row({ slug: '001-renamed' })],
  ] as const;
  for (const [change, expected] of changes) {
    stream.seen.length = 0;
    await change();
    await stream.until(expected);
  }
});

test('a run is followed to its end', async () => {
  const repo = scratch().repository('repo', scriptedAgents());
  const stream = await (await serve(repo)).events();
  await repo.taskgate('run', 'Do the work');
  await stream.until({ event: 'run', id: 1 });
  await stream.until(row({ status: 'completed' }));
});

test('a reader resumes where it left off, even after the server was killed', async () => {
  const repo = backlog();
  await repo.add('Before');
  const first = await serve(repo);
  const stream = await first.events();
  await repo.add('Seen');
  await stream.until(row({ title: 'Seen' }));
  stream.response.destroy();
  const watching = await first.events();
  await repo.add('Missed');
  await watching.until(row({ title: 'Missed' }));

  const resumed = await first.events({ 'last-event-id': stream.lastId });
  await resumed.until(row({ title: 'Missed' }));
  expect(resumed.seen.filter(({ event, id }) => event === 'reset' || id === 1)).toEqual([]);

  first.child.kill('SIGKILL');
  await first.done;
  await repo.setStatus(1, 'blocked');
  const second = await serve(repo);
  await (await second.events({ 'last-event-id': resumed.lastId })).until(row({ id: 1, status: 'blocked' }));
  for (const id of ['nonsense', '9'.repeat(17)])
    await (await second.events({ 'last-event-id': id })).until({ event: 'reset' });
});

test("one workspace's stream carries no other's events, and streams are limited", async () => {
  const box = scratch();
  for (const name of ['one', 'two']) box.folder(name, { 'taskgate.yaml': '' });
  const server = await serve(box.folder('.'), ['--discover', '.']);
  const [all, two] = [await server.events(), await server.events({}, '/api/v1/workspaces/two/events')];
  await server.api('POST', '/workspaces/one/tasks', { title: 'One' });
  await all.until({ workspace: 'one' });
  await server.api('POST', '/workspaces/two/tasks', { title: 'Two' });
  await two.until({ workspace: 'two' });
  expect(two.seen.filter(({ workspace }) => workspace === 'one')).toEqual([]);

  await Promise.all(times(LIMITS.streamsPerCaller - 2, () => server.events()));
  expect((await server.api('GET', '/events')).status).toBe(429);
  all.response.destroy();
  await expect.poll(async () => (await server.open('GET', '/api/v1/events')).statusCode).toBe(200);
});

test('a reader that stops reading is told to start afresh, and nothing is kept for it', async () => {
  const task = (title: string) => `---\ntitle: "${title}"\nstatus: planned\n---\n`;
  const files = (title: string) => Object.fromEntries(times(300, (n) => [`tasks/${n + 1}-a/task.md`, task(title)]));
  const folder = scratch().folder('big', files('Start'));
  const server = await serve(folder);
  const [slow, quick] = [await server.events(), await server.events()];
  expect(await server.call('task_list')).toMatchObject({ tasks: await folder.json('list'), total: 300 });
  slow.response.pause();
  // The first rounds are more than the sockets' buffers hold, and the rest more than the log does.
  const titles = [...times(3, (n) => `${n}`.repeat(20_000)), ...times(8, (n) => `Round ${n}`)];
  for (const title of titles) {
    folder.write(files(title));
    await expect.poll(() => quick.seen.some(({ id, task }) => id === 300 && task?.title === title)).toBe(true);
    quick.seen.length = 0;
  }
  slow.response.resume();
  await expect.poll(() => slow.seen.some(({ event }) => event === 'reset')).toBe(true);
  expect(slow.seen.length).toBeLessThan(900);
});

test('a listing is never older than a hand edit that came before it', async () => {
  const task = (title: string) => `---\ntitle: ${title}\nstatus: planned\n---\n`;
  const folder = scratch().folder('work', { 'tasks/1-a/task.md': task('Start') });
  const server = await serve(folder);
  const edits = [
    (title) => folder.write({ 'tasks/1-a/task.md': task(title) }),
    (title) => folder.sh(`sed -i 's/^title.*/title: ${title}/' tasks/1-a/task.md`),
    (title) =>
      folder.sh(`mv tasks/1-a old && mkdir tasks/1-a && printf -- '${task(title)}' >tasks/1-a/task.md; rm -r old`),
    (title) =>
      folder.sh(`cp -r tasks new && printf -- '${task(title)}' >new/1-a/task.md && rm -r tasks && mv new tasks`),
    (title) =>
      folder.sh(
        `cp -r . ../new && cd .. && printf -- '${task(title)}' >new/tasks/1-a/task.md && mv work old && mv new work && rm -r old`,
      ),
  ];
  for (const [round, edit] of times(4, () => edits)
    .flat()
    .entries()) {
    edit(`Round ${round}`);
    expect((await server.call('task_list')).tasks).toMatchObject([{ title: `Round ${round}` }]);
  }
  const stream = await server.events();
  folder.write({ 'tasks/1-a/task.md': task('Still followed') });
  await stream.until(row({ title: 'Still followed' }));
});
