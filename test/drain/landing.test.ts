import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ONE_REWORK } from '../support/scripted.ts';
import { APPROVES, backlog, OWN_FILE } from './support.ts';

const LIST = `${Array.from({ length: 12 }, (_, index) => `line ${index + 1}`).join('\n')}\n`;
const files = { 'README.md': 'A project.\n', 'list.txt': LIST };
/** Task 2 is reviewed on the old tip, and only then may land: after task 1 has. */
const IN_TURN = `[ $TASKGATE_TASK != 2 ] || until git -C "$MARKS/../repo" log --format=%s | grep -qx 'Task 1'; do sleep 0.02; done`;
const both = (script: string) => `mark author-$TASKGATE_TASK; await author-1; await author-2; ${script}`;

test('a clean merge lands on the approval, and the receipt and trailers name both trees', async () => {
  const repo = await backlog([[], []], {
    author: both(OWN_FILE),
    reviewer: `${IN_TURN}; ${APPROVES}`,
    settings: { checks: ['true'] },
  });
  await repo.taskgate('drain');
  const { ok, receipt, rechecks } = await repo.json('verify', '2');

  expect(repo.marked('review-2')).toHaveLength(1);
  expect(receipt.landed).toMatchObject({
    commit: repo.git('rev-parse', 'HEAD'),
    tree: repo.git('rev-parse', 'HEAD^{tree}'),
    audit: null,
  });
  expect(receipt.landed.reviewed_tree).not.toBe(receipt.landed.tree);
  expect(repo.git('log', '-1', '--format=%(trailers)')).toBe(
    `Taskgate-Task: 2\nTaskgate-Reviewed-Tree: ${receipt.landed.reviewed_tree}\nTaskgate-Reviewer: critic`,
  );
  expect([ok, rechecks.every((item) => item.ok)]).toEqual([true, true]);
  expect(repo.ledger().at(-1)).toMatchObject({ record: 'completion_accepted', receipt });
});

test("a merged task's summary does not list the other task's files as deleted", async () => {
  const repo = await backlog([[], []]);
  await repo.taskgate('drain', '--land', 'manual');
  await repo.taskgate('land', '1');
  repo.write({ 't2.txt': 'In the way.\n' });
  const own = [{ status: 'A', path: 't2.txt' }];
  expect(await repo.json('land', '2')).toMatchObject({ status_detail: 'awaiting_landing', changes: own });
  repo.sh('rm t2.txt');
  expect(await repo.json('land', '2')).toMatchObject({ status: 'completed', changes: own });
});

test('two tasks that are green alone and red together: the second is reworked and reviewed again', async () => {
  const repo = await backlog([[], []], {
    author: [both(`touch "lock-$TASKGATE_TASK"`), 'grep -q "merged with what other tasks landed" && mv lock-2 key-2'],
    reviewer: `${IN_TURN}; ${APPROVES}`,
    settings: { checks: ['test $(ls lock-* | wc -l) = 1'] },
  });
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect(repo.phases(2)).toEqual(ONE_REWORK);
  expect(repo.git('log', '--format=', '--name-status', '-2')).toBe('A\tkey-2\nA\tlock-1');
});

test('a conflict goes back to its author, and cannot land while its markers remain', async () => {
  const repo = await backlog([[], []], {
    files,
    author: [
      both('sed -i "1s/.*/by $TASKGATE_TASK/" list.txt'),
      `if grep -q "markers remain"; then sed -i '/^[<=>]\\{7\\}/d' list.txt; else touch tried; fi`,
    ],
    reviewer: `${IN_TURN}; ${APPROVES}`,
  });
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect(repo.read('list.txt')).toMatch(/^by 1\nby 2\nline 2\n/);
  expect([existsSync(repo.path('tried')), repo.marked('review-2').length]).toEqual([true, 2]);
});

test('a conflict in a file whose name is not UTF-8 goes back to its author, and does not fail the task', async () => {
  const write = 'echo "$TASKGATE_TASK" > "$(printf "caf\\351")"';
  const repo = await backlog([[], []], { author: [both(write), write], reviewer: `${IN_TURN}; ${APPROVES}` });
  expect([(await repo.taskgate('drain')).code, repo.sh('cat caf*')]).toEqual([0, '2\n']);
});

test.each([
  ['SAFE', 'They do not meet.', 'SAFE', 1],
  ['BROKEN', 'It feels wrong at nowhere.txt:3', 'RISKY', 1],
  ['BROKEN', 'list.txt:12 undoes the first line', undefined, 2],
])('a seam that the auditor calls %s (%s) is recorded as %s', async (verdict, evidence, recorded, rounds) => {
  const audit = `grep -q '^+by 1' && echo '${JSON.stringify({ verdict, evidence })}'`;
  const repo = await backlog([[], []], {
    files,
    author: [
      both('sed -i "$((TASKGATE_TASK * 11 - 10))s/.*/by $TASKGATE_TASK/" list.txt'),
      'grep -q "undoes the first" && echo mended >> list.txt',
    ],
    reviewer: `if [ $TASKGATE_ROLE = auditor ]; then ${audit}; else ${IN_TURN}; ${APPROVES}; fi`,
  });
  const drain = await repo.json('drain');
  expect(drain.tasks[1]).toMatchObject({ outcome: 'completed', rounds });
  expect(drain.tasks[1].audit?.verdict).toBe(recorded);
  expect(repo.read('LOOP-RUN.md').includes('RISKY seam in list.txt')).toBe(recorded === 'RISKY');
});

test("the user's staged, unstaged and untracked work survives a landing byte for byte", async () => {
  const repo = await backlog([[]], { files });
  repo.sh('echo staged >> list.txt && git add list.txt && echo unstaged >> list.txt && echo mine > "new é.txt"');
  const mine = () => [
    repo.git('status', '--porcelain'),
    repo.git('diff'),
    repo.git('diff', '--cached'),
    repo.read('new é.txt'),
  ];
  const before = mine();
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect([mine(), repo.read('t1.txt')]).toEqual([before, 'task 1\n']);
});

test.each([
  ['an unstaged edit', 'echo mine >> list.txt', 'list.txt', 'git checkout list.txt'],
  ['an untracked file', 'echo mine > t1.txt', 't1.txt', 'rm t1.txt'],
  ['an ignored file', 'echo t1.txt >> .git/info/exclude; echo mine > t1.txt', 't1.txt', 'rm t1.txt'],
])('landing waits for %s that is in its way, and says so', async (_kind, obstruct, path, clear) => {
  const repo = await backlog([[], ['--after', '1']], {
    files,
    author: `${OWN_FILE}; git add -f t*.txt; echo theirs >> list.txt`,
  });
  repo.sh(obstruct);
  const { code, stdout } = await repo.taskgate('drain');
  expect([code, await repo.statuses(), repo.landed()]).toEqual([1, ['awaiting_landing', 'planned'], []]);
  expect(stdout).toContain(`in the way: ${path}`);
  expect(repo.read(path)).toMatch(/mine\n$/);
  expect((await repo.json('set-status', '1', 'completed')).error_code).toBe('gates_not_passed');

  repo.sh(clear);
  expect((await repo.taskgate('drain')).code).toBe(0);
  expect([repo.marked('author-1').length, repo.marked('review-1').length]).toEqual([1, 1]);
});

test('landing waits while another task holds the repository', async () => {
  const repo = await backlog([[], []]);
  await repo.taskgate('author', '1', '--foreground');
  const drain = await repo.json('drain');
  expect(drain.tasks).toMatchObject([
    { id: 2, detail: 'awaiting_landing', message: expect.stringContaining('Task 1 ("Task 1") has held') },
  ]);
  await repo.taskgate('run', '1');
  expect((await repo.taskgate('drain')).code).toBe(0);
});

test('a branch that is checked out elsewhere, or nowhere, lands too', async () => {
  const repo = await backlog([[], []]);
  repo.sh('git branch other && git branch idle && git worktree add -q "../linked tree" other');
  await repo.taskgate('drain', '--branch', 'other', '--max-tasks', '1');
  await repo.taskgate('drain', '--branch', 'idle');
  expect([repo.landed('other'), repo.landed('idle'), repo.landed()]).toEqual([['Task 1'], ['Task 2'], []]);
  expect(repo.sh('cd "../linked tree" && git status --porcelain && cat t1.txt')).toBe('task 1\n');
});

test('a commit that the user dropped meanwhile does not come back, even after git gc', async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; await go` });
  repo.sh('echo oops > oops.txt && git add oops.txt && git commit -qm Oops');
  const drain = repo.start(['drain']);
  await repo.reached('author-1');
  repo.sh('git reset -q --hard HEAD~ && git reflog expire --expire=now --all && git gc -q --prune=now');
  repo.signal('go');
  expect((await drain.done).code).toBe(0);
  expect([repo.landed(), existsSync(repo.path('oops.txt'))]).toEqual([['Task 1'], false]);
});

test('--land manual waits for a person, who can reject, and is asked again after the rework', async () => {
  const repo = await backlog([[]], { author: [OWN_FILE, 'grep -q "rejected it: Too terse" && echo more >> t1.txt'] });
  await repo.taskgate('drain', '--land', 'manual');
  await repo.taskgate('drain');
  expect([await repo.statuses(), repo.landed()]).toEqual([['awaiting_landing'], []]);

  await repo.taskgate('reject', '1', 'Too terse');
  await repo.taskgate('drain');
  expect([await repo.statuses(), repo.git('show', 'taskgate/001-task-1:t1.txt')]).toEqual([
    ['awaiting_landing'],
    'task 1\nmore',
  ]);

  repo.sh('git commit -q --allow-empty -m Meanwhile');
  expect((await repo.taskgate('land', '1')).code).toBe(0);
  expect([repo.landed(), repo.refs()]).toEqual([['Meanwhile', 'Task 1'], ['refs/heads/main']]);
});

test("a person's commit on a task's branch is kept, and reviewed before it lands", async () => {
  const repo = await backlog([[]]);
  await repo.taskgate('drain', '--land', 'manual');
  repo.sh('git switch -q taskgate/001-task-1 && echo polish >> t1.txt && git commit -qam Polish && git switch -q main');
  await repo.taskgate('land', '1');
  expect(repo.marked('review-1')).toHaveLength(2);
  await repo.taskgate('land', '1');
  expect(repo.read('t1.txt')).toBe('task 1\npolish\n');
});

test('a task cancelled while its drain is dead does not land after a restart', async () => {
  const repo = await backlog([[]], { reviewer: `mark reviewing; await go; ${APPROVES}` });
  await repo.taskgate('drain', '--detach');
  await repo.reached('reviewing');
  await repo.killWatcher(1);
  repo.signal('go');
  await repo.taskgate('set-status', '1', 'cancelled');
  await repo.taskgate('drain');
  expect([await repo.statuses(), repo.landed()]).toEqual([['cancelled'], []]);
});

test('accept overrules the reviewer, and the work still lands, marked as an override', async () => {
  const repo = await backlog([[]], { author: 'echo same > work.txt', reviewer: 'rework' });
  await repo.taskgate('drain');
  expect(await repo.statuses()).toEqual(['no_progress']);
  expect(await repo.json('accept', '1', '--reason', 'Good enough')).toMatchObject({ status: 'completed' });
  expect(repo.git('log', '-1', '--format=%(trailers)')).toMatch(
    /Reviewer: none\nTaskgate-Override: tester: Good enough/,
  );
});

test('nothing is pushed without --push, and --push stops at what pre-push refuses', async () => {
  const repo = await backlog([[], [], []], {
    author: `${OWN_FILE}; [ $TASKGATE_TASK != 3 ] || echo "for Project Bluebird" > plan.txt`,
  });
  repo.sh('git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main');
  repo.write({ '.state/private-history-markers': 'bluebird\n' });
  const pushed = () => repo.sh('git -C ../remote.git log -1 --format=%s main').trim();

  await repo.taskgate('drain', '--max-tasks', '1');
  expect(pushed()).toBe('Start');
  await repo.taskgate('drain', '--max-tasks', '1', '--push');
  expect(pushed()).toBe('Task 2');
  expect(await repo.json('drain', '--push')).toMatchObject({
    succeeded: false,
    problems: [expect.stringContaining('pre-push refused')],
  });
  expect(pushed()).toBe('Task 2');
});

test('an auditor that fails does not block the task: the seam lands as RISKY', async () => {
  const repo = await backlog([[], []], {
    files,
    author: both('sed -i "$((TASKGATE_TASK * 11 - 10))s/.*/by $TASKGATE_TASK/" list.txt'),
    reviewer: `[ $TASKGATE_ROLE = reviewer ] || exit 9; ${IN_TURN}; ${APPROVES}`,
  });
  const { tasks } = await repo.json('drain');
  expect(tasks[1]).toMatchObject({
    outcome: 'completed',
    audit: { verdict: 'RISKY', evidence: expect.stringContaining('Not audited') },
  });
});
