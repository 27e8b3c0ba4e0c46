import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backlog, OWN_FILE } from './support.ts';

/** Task 1 is approved and merged with a newer tip, and then finds the user's t1.txt in its way. */
async function mergedAndWaiting() {
  const meanwhile = 'cd "$MARKS/../repo"; touch new; git add new; git commit -qm Meanwhile';
  const repo = await backlog([[]], { author: `${OWN_FILE}; ${meanwhile}; echo mine > t1.txt` });
  await repo.taskgate('drain');
  expect(await repo.statuses()).toEqual(['awaiting_landing']);
  repo.sh('rm t1.txt');
  return repo;
}

test('work that is rejected after its checkout was reclaimed does not land as it is', async () => {
  const repo = await mergedAndWaiting();
  repo.script('author', 'grep -q "Too terse" && echo more >> t1.txt');
  await repo.taskgate('clean');
  await repo.taskgate('reject', '1', 'Too terse');
  await repo.taskgate('drain');
  expect(repo.read('t1.txt')).toBe('task 1\nmore\n');
});

test('a task that is edited after a clean merge is reviewed once more, and not for ever', async () => {
  const repo = await mergedAndWaiting();
  await repo.taskgate('edit', '1', '--accept', 'It says which task it is');
  expect(await repo.json('land', '1')).toMatchObject({ status: 'completed' });
  expect(repo.marked('review-1')).toHaveLength(2);
});

test('accept does not waive a check that only the merge breaks', async () => {
  const repo = await backlog([[]], {
    author: 'echo same > work.txt',
    reviewer: 'rework',
    settings: { checks: ['! test -e work.txt -a -e rival.txt'] },
  });
  await repo.taskgate('drain');
  repo.sh('touch rival.txt && git add rival.txt && git commit -qm Rival');
  expect(await repo.json('accept', '1', '--reason', 'Good enough')).toMatchObject({ status_detail: 'gates_failed' });
  expect(repo.landed()).toEqual(['Rival']);
  expect(await repo.json('accept', '1', '--reason', 'Red is fine')).toMatchObject({ status: 'completed' });
});

test('a conflict that leaves no markers can be accepted as it stands', async () => {
  const repo = await backlog([[]], { author: 'echo ours > README.md' });
  await repo.taskgate('drain', '--land', 'manual');
  repo.sh('git rm -q README.md && git commit -qm Gone');
  expect(await repo.json('land', '1')).toMatchObject({ status_detail: 'no_progress' });
  await repo.taskgate('accept', '1', '--reason', 'Keep it');
  expect(repo.read('README.md')).toBe('ours\n');
});

test('a landing does not bring back a file that the user has deleted and not staged', async () => {
  const repo = await backlog([[]], { author: 'echo more >> README.md' });
  repo.sh('rm README.md');
  expect((await repo.taskgate('drain')).stdout).toContain('in the way: README.md');
  expect(existsSync(repo.path('README.md'))).toBe(false);
});

test('a task whose branch was renamed is not stuck for ever', async () => {
  const repo = await backlog([[]]);
  await repo.taskgate('drain', '--land', 'manual');
  repo.sh('git branch -m main trunk');
  await repo.taskgate('land', '1');
  expect(repo.landed('trunk')).toEqual(['Task 1']);
});

test("rework is shown on a branch even while the user has the task's last one checked out", async () => {
  const repo = await backlog([[]], { author: [OWN_FILE, 'echo more >> t1.txt'] });
  await repo.taskgate('drain', '--land', 'manual');
  repo.sh('git switch -q taskgate/001-task-1');
  await repo.taskgate('reject', '1', 'Too terse');
  const { message } = await repo.json('run', '1');
  expect(repo.git('show', `${/taskgate\/[\w-]+/.exec(message)}:t1.txt`)).toBe('task 1\nmore');
  expect([repo.read('t1.txt'), repo.git('status', '--porcelain')]).toEqual(['task 1\n', '']);
});

test('a drain does not go on reporting a task that a person has since landed', async () => {
  const repo = await backlog([[], []], { author: `${OWN_FILE}; [ $TASKGATE_TASK = 1 ] || await go` });
  const drain = repo.start(['drain', '--land', 'manual', '--json']);
  await expect.poll(() => repo.drains()[0]?.tasks[0]?.detail).toBe('awaiting_landing');
  await repo.taskgate('land', '1');
  repo.signal('go');
  expect(JSON.parse((await drain.done).stdout).needs_person).toMatchObject([{ task: 2 }]);
});

test("a person's commit on a task's branch outlives a rework that undoes it, and clean", async () => {
  const repo = await backlog([[]], { author: [OWN_FILE, 'rm polish.txt; echo more >> t1.txt'] });
  await repo.taskgate('drain', '--land', 'manual');
  repo.sh('git switch -q taskgate/001-task-1; touch polish.txt; git add .; git commit -qm Polish; git switch -q main');
  expect((await repo.json('clean')).checkouts).toMatchObject([{ action: 'removed' }]);
  await repo.taskgate('reject', '1', 'No polish');
  await repo.taskgate('run', '1');
  await repo.taskgate('land', '1');
  expect([repo.read('t1.txt'), repo.landed('taskgate/001-task-1').at(-1)]).toEqual(['task 1\nmore\n', 'Polish']);
});

test('the next drain finishes a `land` that found something in its way', async () => {
  const repo = await backlog([[]]);
  repo.sh('git branch taskgate; echo mine > t1.txt');
  await repo.taskgate('drain', '--land', 'manual');
  expect((await repo.taskgate('land', '1')).code).toBe(1);
  repo.sh('rm t1.txt');
  await repo.taskgate('drain');
  expect(repo.landed()).toEqual(['Task 1']);
});

test('what a killed drain landed is pushed by the one that continues it', async () => {
  const repo = await backlog([[], ['--after', '1']], {
    author: `${OWN_FILE}; [ $TASKGATE_TASK = 1 ] || { await go; exit 1; }`,
  });
  repo.sh('git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main');
  await repo.taskgate('drain', '--detach');
  await repo.reached('author-2');
  await repo.killWatcher(2);
  repo.signal('go');
  await repo.taskgate('drain', '--push');
  expect(repo.landed('origin/main')).toEqual(['Task 1']);
});

test("a task does not start without its blocker's work, which is still uncommitted; --dry-run says so too", async () => {
  const repo = await backlog([[], ['--after', '1']]);
  await repo.taskgate('run', '1', '--foreground');
  expect((await repo.json('drain', '--dry-run')).held).toMatchObject([
    { id: 2, reason: expect.stringContaining('Commit t1.txt') },
  ]);
  expect([(await repo.taskgate('drain')).code, repo.marked('author-2')]).toEqual([1, []]);
  repo.sh('git add t1.txt; git commit -qm One');
  expect((await repo.taskgate('drain')).code).toBe(0);
});

test('a task that was cut short, in a repository that has since moved, is done again and not stuck', async () => {
  const repo = await backlog([[]], { author: `${OWN_FILE}; await go` });
  await repo.taskgate('drain', '--detach');
  await repo.reached('author-1');
  await repo.killWatcher(1);
  repo.signal('go');
  repo.sh('mv ../repo ../moved');
  const moved = repo.area.folder('moved');
  expect([(await moved.taskgate('drain')).code, moved.read('t1.txt')]).toEqual([0, 'task 1\n']);
  expect(moved.git('for-each-ref', 'refs/taskgate')).toBe('');
  expect((await moved.json('clean')).checkouts).toMatchObject([
    { action: 'kept', reason: expect.stringContaining('has moved') },
  ]);
});

test('a running task that is set to blocked does not land, and one with a new blocker lands after it', async () => {
  const repo = await backlog([[], [], []], { author: `${OWN_FILE}; await go; [ $TASKGATE_TASK != 3 ] || await last` });
  const drain = repo.start(['drain']);
  await Promise.all([repo.reached('author-1'), repo.reached('author-2')]);
  await repo.taskgate('set-status', '1', 'blocked');
  await repo.taskgate('dep', 'add', '2', '3');
  repo.signal('go');
  await expect.poll(() => repo.drains()[0].tasks[1].detail).toBe('awaiting_landing');
  repo.signal('last');
  await drain.done;
  expect([await repo.statuses(), repo.landed()]).toEqual([
    ['stopped', 'completed', 'completed'],
    ['Task 3', 'Task 2'],
  ]);
});
