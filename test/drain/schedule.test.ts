import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chainLengths, PATIENCE, StartOrder } from '../../src/drain/schedule/order.ts';
import { Slots } from '../../src/drain/schedule/slots.ts';
import { isAlive } from '../support/scripted.ts';
import { APPROVES, backlog, OWN_FILE } from './support.ts';

test('a graph lands in dependency order, each task seeing its blockers, and leaves nothing behind', async () => {
  const repo = await backlog([[], ['--after', '1'], ['--after', '1'], ['--after', '2', '--after', '3']], {
    author: `ls t*.txt > "seen-$TASKGATE_TASK" 2>/dev/null; ${OWN_FILE}`,
    settings: { checks: ['test -e README.md'] },
  });
  const { code, stdout } = await repo.taskgate('drain', '--concurrency', '2');

  expect(stdout).toContain('4 landed');
  expect(code).toBe(0);
  expect(repo.read('seen-4')).toBe('t1.txt\nt2.txt\nt3.txt\n');
  expect(repo.git('status', '--porcelain')).toBe('');
  expect([repo.checkouts(), repo.refs()]).toEqual([[], ['refs/heads/main']]);
  expect(repo.phases(3)).toEqual(['implementation', 'review', 'completed']);
  expect(repo.read('LOOP-RUN.md')).toContain(
    `| 4 Task 4 | completed | 1 | approved | - | \`${repo.git('rev-parse', '--short=12', 'HEAD')}\``,
  );
  expect(repo.ledger().at(-1).holds).toEqual([]);
});

test('a slow task holds up no wave', async () => {
  const repo = await backlog([[], [], ['--after', '2']], {
    author: `[ $TASKGATE_TASK != 1 ] || await author-3; ${OWN_FILE}`,
  });
  expect((await repo.taskgate('drain', '--concurrency', '2')).code).toBe(0);
  expect(repo.landed()[0]).toBe('Task 2');
});

test('priority comes first, then the longest chain; --dry-run says so and writes nothing', async () => {
  const repo = await backlog([[], [], ['--after', '2'], ['--priority', 'high']]);
  const { waves } = await repo.json('drain', '--dry-run');
  expect(waves.map((wave) => wave.map(({ id }) => id))).toEqual([[4, 2, 1], [3]]);
  expect([repo.drains(), repo.checkouts()]).toEqual([[], []]);

  await repo.taskgate('drain', '--concurrency', '1');
  expect(repo.landed()).toEqual(['Task 4', 'Task 2', 'Task 1', 'Task 3']);
});

test('a cycle is refused before anything starts', async () => {
  const repo = await backlog([[], ['--after', '1'], []]);
  const path = repo.file(1, 'task.md');
  repo.write({ [path]: repo.read(path).replace('status:', 'blocked_by: [2]\nstatus:') });
  expect(await repo.json('drain')).toMatchObject({
    error_code: 'dependency_cycle',
    message: expect.stringMatching(/\d → \d → \d/),
  });
  expect(repo.marked('author-3')).toEqual([]);
});

test('--label, --max-waves and --max-tasks bound what is taken, and reaching them is a success', async () => {
  const repo = await backlog([['--label', 'ui'], ['--label', 'ui', '--after', '1'], [], []]);
  expect((await repo.taskgate('drain', '--label', 'ui', '--max-waves', '1')).code).toBe(0);
  expect(repo.landed()).toEqual(['Task 1']);
  expect((await repo.taskgate('drain', '--max-tasks', '2', '--concurrency', '4')).code).toBe(0);
  expect(await repo.statuses()).toEqual(['completed', 'completed', 'completed', 'planned']);
});

test('a blocked task holds up only its dependents, keeps its work on a branch, and heads the report', async () => {
  const repo = await backlog([[], ['--after', '1'], []], { author: `${OWN_FILE}; [ $TASKGATE_TASK != 1 ]` });
  expect((await repo.taskgate('drain')).code).toBe(1);
  expect(await repo.statuses()).toEqual(['agent_failed', 'planned', 'completed']);
  expect(repo.git('show', 'taskgate/001-task-1:t1.txt')).toBe('task 1');
  expect(repo.read('LOOP-RUN.md')).toMatch(
    /## Needs a person\n\n- \*\*1 Task 1\*\*.*taskgate run 1[\s\S]*## Tasks[\s\S]*Task 2 waits on 1/,
  );

  await repo.taskgate('drain');
  expect(repo.marked('author-1')).toHaveLength(1);
});

test('one agent error on task after task pauses the drain, and the next drain does them all', async () => {
  const repo = await backlog([[], [], [], [], []], { author: 'mark tried; echo "no such model" >&2; exit 3' });
  expect(await repo.json('drain', '--concurrency', '1')).toMatchObject({
    state: 'paused',
    message: expect.stringContaining('no such model'),
  });
  expect(repo.marked('tried')).toHaveLength(3);
  expect((await repo.json('list')).map(({ status }) => status)).toEqual(Array(5).fill('planned'));

  repo.script('author', OWN_FILE);
  expect((await repo.taskgate('drain', '--concurrency', '1')).code).toBe(0);
  expect(repo.landed()).toEqual([4, 5, 1, 2, 3].map((id) => `Task ${id}`));
});

test('two drains never take the same task, and one page covers both', async () => {
  const repo = await backlog([[], [], [], [], ['--after', '1'], ['--after', '2']]);
  const results = await Promise.all([repo.taskgate('drain'), repo.taskgate('drain')]);
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(repo.landed().sort()).toEqual([1, 2, 3, 4, 5, 6].map((id) => `Task ${id}`));
  expect([1, 2, 3, 4, 5, 6].map((id) => repo.marked(`author-${id}`).length)).toEqual(Array(6).fill(1));
  expect(repo.read('LOOP-RUN.md').match(/\| completed \|/g)).toHaveLength(6);
});

test('a watching drain outlives its terminal, picks up new tasks, changes width, and stops its agents', async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; [ $TASKGATE_TASK = 1 ] || await go` });
  const following = repo.start(['drain', '--watch', '--concurrency', '1']);
  await expect.poll(() => following.output.stderr).toContain('Task 1 completed');
  following.child.kill('SIGINT');
  expect((await following.done).stdout).toContain('taskgate drain-stop');

  for (const title of ['Task 2', 'Task 3']) await repo.taskgate('add', title);
  const second = await repo.reached('author-2');
  await repo.taskgate('drain-set', '--concurrency', '2');
  const third = await repo.reached('author-3');
  expect((await repo.json('drain-stop')).drains[0].state).toBe('stopped');
  expect([isAlive(second), isAlive(third)]).toEqual([false, false]);

  repo.signal('go');
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect(repo.landed()).toHaveLength(3);
});

test('a killed drain is continued with its running author adopted, not run again', async () => {
  const repo = await backlog([[], ['--after', '1']], { author: `${OWN_FILE}; [ $TASKGATE_TASK = 1 ] || await go` });
  await repo.taskgate('drain', '--detach');
  await repo.reached('author-2');
  await repo.killWatcher(2);
  repo.signal('go');

  const drain = await repo.json('drain');
  expect(drain.tasks.map(({ id, outcome }) => [id, outcome])).toEqual([
    [1, 'completed'],
    [2, 'completed'],
  ]);
  expect(repo.marked('author-2')).toHaveLength(1);
});

test('the drain that continues a killed one lands nothing unchecked, unseen or out of its scope', async () => {
  const repo = await backlog([['--label', 'ui'], ['--label', 'ui'], []], { author: `${OWN_FILE}; await go` });
  const bounds = ['--label', 'ui', '--land', 'manual', '--check', 'test -s README.md'];
  await repo.taskgate('drain', '--detach', '--concurrency', '1', ...bounds);
  await repo.reached('author-1');
  await repo.killWatcher(1);
  repo.signal('go');

  const { stderr } = await repo.taskgate('drain');
  expect(stderr).toContain("with its --label ui --land manual --check 'test -s README.md'");
  expect(await repo.statuses()).toEqual(['awaiting_landing', 'awaiting_landing', 'planned']);
  expect((await repo.json('status', '2')).summary.checks).toEqual([{ command: 'test -s README.md', passed: true }]);

  await repo.taskgate('drain');
  expect(repo.landed()).toEqual(['Task 3']);
});

test('the drain that continues a killed one keeps its agents, and says that it does not keep its access', async () => {
  const repo = await backlog([[], []], { author: `${OWN_FILE}; await go` });
  const settings = JSON.parse(repo.read('taskgate.yaml'));
  settings.agents.strict = { ...settings.agents.critic, family: 'third' };
  repo.write({ 'taskgate.yaml': JSON.stringify(settings) });
  const options = ['--concurrency', '1', '--reviewer-runner', 'strict', '--sandbox-mode', 'danger-full-access'];
  await repo.taskgate('drain', '--detach', ...options);
  await repo.reached('author-1');
  await repo.killWatcher(1);
  repo.signal('go');
  expect((await repo.taskgate('drain')).stderr).toMatch(/never inherited.*--sandbox-mode danger-full-access/);
  expect(repo.launch(2).plan).toMatchObject({
    sandbox_mode: 'workspace-write',
    binding: { pair: { reviewer_runner: 'strict' } },
  });
});

test('the drain that continues a killed one goes no further than its waves, and keeps its memory limit', async () => {
  const chain = [[], ['--after', '1'], ['--after', '2']];
  const repo = await backlog(chain, { author: `${OWN_FILE}; [ $TASKGATE_TASK = 1 ] || await go` });
  await repo.taskgate('drain', '--detach', '--max-waves', '2', '--memory-limit', '1G');
  await repo.reached('author-2');
  await repo.killWatcher(2);
  repo.signal('go');
  await repo.taskgate('drain');
  expect(repo.landed()).toEqual(['Task 1', 'Task 2']);
  expect(repo.launch(2).plan.settings.limits.memory).toBe(2 ** 30);
});

test('a stopped drain names the one command that continues it, with all its options', async () => {
  const repo = await backlog([[], []], { author: `${OWN_FILE}; await go` });
  await repo.taskgate('drain', '--detach', '--max-time', '1h', '--check', 'test -n "`ls`"');
  await repo.reached('author-2');
  const next = 'taskgate drain --max-time 3600s --check \'test -n "`ls`"\'';
  expect((await repo.json('drain-stop')).drains[0].needs_person).toMatchObject([
    { message: 'The drain was stopped. The work on task 1, 2 is kept.', next },
  ]);
  expect(repo.read('LOOP-RUN.md')).toContain(`Next: \`\`${next}\`\``);
});

test('a drain says that another is running, and which uncommitted files its tasks will lack', async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; await go` });
  repo.write({ 'draft.txt': 'Mine.\n' });
  const first = await repo.json('drain', '--detach');
  const { stdout, stderr } = await repo.taskgate('drain');
  expect(stderr).toContain(`drain ${first.id} is running here already`);
  expect(stderr).toContain('without your changes to draft.txt\n');
  expect(stdout).toContain('Others are at work on task 1.');
  await repo.taskgate('drain-stop');
});

test("drain-stop in a copy of the workspace leaves the original's drain alone", async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; await go` });
  await repo.taskgate('drain', '--detach');
  const author = await repo.reached('author-1');
  repo.sh(
    'mkdir -p ../copy/.state/drains && cp taskgate.yaml ../copy && cp .state/drains/*.json ../copy/.state/drains',
  );
  expect(await repo.area.folder('copy').json('drain-stop')).toMatchObject({ error_code: 'supervision_unknown' });
  expect(isAlive(author)).toBe(true);
  expect((await repo.json('drain-stop')).drains[0].state).toBe('stopped');
});

test('a drain can be stopped after .state/ was deleted under it', async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; await go` });
  await repo.taskgate('drain', '--detach');
  await repo.reached('author-1');
  repo.sh('rm -r .state || rm -r .state');
  await expect.poll(async () => (await repo.json('drain-status')).drains).toHaveLength(1);
  expect(await repo.json('drain-stop')).toMatchObject({ drains: [{ state: 'stopped' }] });
});

test('one budget covers the whole drain and acts in mid-run', async () => {
  const repo = await backlog([[], [], []], { author: `${OWN_FILE}; await go` });
  expect(await repo.json('drain', '--max-time', '1s')).toMatchObject({ state: 'budget_spent', succeeded: false });
  expect(await repo.statuses()).toEqual(['budget_spent', 'budget_spent', 'planned']);
  repo.signal('go');
  expect((await repo.taskgate('drain')).code).toBe(0);
});

test('a follow-up is filed once, and is not drained until a person accepts it', async () => {
  const notice = `echo '{"title":"Mend the footer","summary":"It overlaps.","checks":["touch ran"]}' >> "$TASKGATE_NOTEBOOK/follow-ups.jsonl"`;
  const whenFirst = `[ $TASKGATE_TASK != 1 ] || ${notice}`;
  const repo = await backlog([[]], { author: `${OWN_FILE}; ${whenFirst}`, reviewer: `${whenFirst}; ${APPROVES}` });
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect(await repo.statuses()).toEqual(['completed', 'proposed']);
  expect(await repo.json('show', '2')).toMatchObject({ discovered_from: 1, title: 'Mend the footer', checks: [] });
  expect(repo.read('LOOP-RUN.md')).toContain('taskgate set-status 2 planned');

  await repo.taskgate('set-status', '2', 'planned');
  await repo.taskgate('drain');
  expect(repo.landed()).toEqual(['Task 1', 'Mend the footer']);
});

test("a title stays text in notify's JSON and in the page, and the user's own LOOP-RUN.md is kept", async () => {
  const repo = await backlog([], {
    settings: { notify: 'cat >> ../events' },
    files: { 'README.md': 'x\n', 'LOOP-RUN.md': 'Mine.\n' },
  });
  const title = `$(touch pwned) | <b>"é'日本語" ${'long '.repeat(60)}`.trim();
  await repo.taskgate('add', title);
  await repo.taskgate('drain');
  const events = repo
    .read('../events')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events).toMatchObject([
    { event: 'task_completed', task: 1, title },
    { event: 'drain_ended', succeeded: true },
  ]);
  expect(repo.read('.state/LOOP-RUN.md')).toContain('$(touch pwned) \\| \\<b\\>');
  expect([repo.read('LOOP-RUN.md'), repo.git('status', '--porcelain')]).toEqual(['Mine.\n', '']);
});

test('a stream of urgent arrivals cannot starve an old task', () => {
  const order = new StartOrder();
  const old = { id: 1, priority: 'low' };
  let passes = 0;
  for (let id = 2; id < 100; id++) {
    const arrivals = id === 2 ? [] : [{ id, priority: 'urgent' }];
    const [first] = order.sort([old, ...arrivals], new Map(), id);
    if (id === 2) continue;
    if (first === old) break;
    order.started(first.id);
    passes++;
  }
  expect(passes).toBe(PATIENCE);
});

test('chain lengths agree with a plain recursive count on any acyclic graph', () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(graphs, (picks) => {
      const graph = new Map(picks.map((list, id) => [id, id === 0 ? [] : list.map((pick) => pick % id)]));
      const longest = (id) =>
        1 + Math.max(0, ...[...graph].filter(([, waits]) => waits.includes(id)).map(([other]) => longest(other)));
      expect([...graph.keys()].map((id) => chainLengths(graph).get(id))).toEqual([...graph.keys()].map(longest));
    }),
  );
});

test('slots are never shared or exceeded, whatever is taken and released', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 6 }))), (moves) => {
      const slots = new Slots(3);
      for (const [takes, task] of moves) {
        if (takes) slots.tryTake(task);
        else slots.release(task);
        const held = [1, 2, 3, 4, 5, 6].flatMap((id) => slots.slotOf(id) ?? []);
        expect(new Set(held).size).toBe(held.length);
        expect(Math.max(0, ...held)).toBeLessThanOrEqual(3);
      }
    }),
  );
});
