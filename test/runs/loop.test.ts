import { existsSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ONE_REWORK, scripted, scriptedWorkspace, WRITES } from '../support/scripted.ts';

test('one command takes a task through rework to completed, and frees the repository', async () => {
  const repo = scripted({ reviewer: ['rework', 'approve'] });
  const { code, stdout } = await repo.taskgate('run', 'Write the work', '--check', 'test -s work.txt');
  expect(stdout).toMatch(/Task 1 completed.*Rounds +2.*A work.txt.*passed: test -s work.txt.*approved \(PASS\)/s);
  expect(code).toBe(0);
  expect(repo.phases(1)).toEqual(ONE_REWORK);
  expect(repo.ledger().at(-1)).toMatchObject({ record: 'completion_accepted', reason: 'completed', holds: [] });
  expect(repo.git('status', '--porcelain')).toBe('?? work.txt');
});

test('author and review, singly, give the same phases and record no block between them', async () => {
  const repo = scripted({ reviewer: ['rework', 'approve'] });
  await repo.taskgate('add', 'Write the work');
  expect(await repo.json('review', '1')).toMatchObject({ error_code: 'reviewer_unavailable' });
  const details = [];
  for (const step of ['author', 'review', 'author', 'review']) {
    expect((await repo.taskgate(step, '1')).code).toBe(0);
    details.push((await repo.json('wait', '1')).status_detail);
  }
  expect(details).toEqual(['awaiting_review', 'rework_required', 'awaiting_review', null]);
  expect(await repo.json('phases', '1')).toMatchObject({ sequence: ONE_REWORK });
  expect(await repo.json('state', '1')).toMatchObject({ completion: { ready: true }, review: { rounds: 2 } });
  expect((await repo.taskgate('logs', '1')).stdout).toMatch(/Round 1: author writer.*asked for rework.*approved/s);
  expect((await repo.taskgate('trace', '1')).stdout).toContain('Approved by critic in round 2');
});

test('a failed check goes back to the author with its output, and spends no review', async () => {
  const repo = scripted({ author: 'if grep -q "total is 41"; then echo 42; else echo 41; fi > work.txt' });
  const check = 'grep 42 work.txt || { echo "total is $(cat work.txt)"; false; }';
  expect(await repo.json('run', 'Write the work', '--check', check)).toMatchObject({ status: 'completed', rounds: 1 });
  expect(repo.phases(1)).toEqual(['implementation', 'review', 'completed']);
});

test('a check that rewrites files each time passes for no tree', async () => {
  const ended = await scripted().json('run', 'Write the work', '--check', 'echo more >> built.txt');
  expect(ended).toMatchObject({ status: 'blocked', rounds: 0 });
});

test('a rework that changes nothing, or returns to a rejected tree, blocks for a person', async () => {
  for (const [author, rounds] of [
    [['echo a > work.txt'], 1],
    [['echo a > work.txt', 'echo b > work.txt', 'echo a > work.txt'], 2],
  ]) {
    const ended = await scripted({ author, reviewer: 'rework' }).json('run', 'Write the work');
    expect(ended).toMatchObject({ status_detail: 'no_progress', rounds });
  }
});

test('steady progress over many rounds is never stopped, and a finding that comes back is reported', async () => {
  const reviewer = 'cat > "$MARKS/prompt"; if [ "$TASKGATE_ROUND" -lt 8 ]; then rework; else approve; fi';
  const repo = scripted({ reviewer });
  const { code, stderr } = await repo.taskgate('run', 'Write the work');
  expect([code, repo.records(1, 'reviews/rounds.jsonl').length]).toEqual([0, 8]);
  expect(stderr).toContain('f1 (blocking) work.txt:1: Mend it [raised before]');
  expect(repo.read('../repo-marks/prompt')).toMatch(
    /Earlier rounds.*Mend it.*since the last review.*-round 7\n\+round 8/s,
  );
});

test("the reviewer's diff leaves out the user's uncommitted work, in a repository with no commits", async () => {
  const space = scriptedWorkspace({ reviewer: 'cat > "$MARKS/prompt"; approve' });
  const repo = space.area.repository('new', {});
  repo.write({ 'mine.txt': 'my draft\n' });
  expect(await space.json('run', 'Write the work', '--repo', repo.dir)).toMatchObject({
    status: 'completed',
    changes: [{ status: 'A', path: 'work.txt' }],
  });
  expect(space.read('../workspace-marks/prompt')).not.toContain('my draft');
  expect(repo.git('for-each-ref')).toBe('');
});

test('an author with no repository is reviewed on its findings', async () => {
  const author = 'echo "The answer is 42." > "$TASKGATE_NOTEBOOK/findings.md"';
  const space = scriptedWorkspace({ author, reviewer: 'approve findings.md:1' });
  expect(await space.json('run', 'Find the answer')).toMatchObject({ status: 'completed', rounds: 1 });
  expect(space.read(space.file(1, 'findings.md'))).toContain('The answer is 42.');
});

test('the notebook gives the task regular files with their times, and follow-ups that wait for a person', async () => {
  const repo = scripted({
    author: `${WRITES}; cd "$TASKGATE_NOTEBOOK"; ln -s "$HOME/.gitconfig" sources.md; mkfifo progress.json
echo notes > verification.md; touch -d @1000000000 verification.md
echo '{"title":"Tidy up","checks":["touch ran"]}' > follow-ups.jsonl`,
  });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status: 'completed' });
  expect(statSync(repo.path(repo.file(1, 'verification.md'))).mtimeMs).toBe(1e12);
  expect(existsSync(repo.path(repo.file(1, 'sources.md')))).toBe(false);
  expect(await repo.json('show', '2')).toMatchObject({ title: 'Tidy up', status_detail: 'proposed' });
  expect(repo.read(repo.file(2, 'task.md'))).not.toContain('touch ran');
});

test('spaces, quotes and other scripts in a path, and a long title, break nothing', async () => {
  const repo = scriptedWorkspace();
  const { dir } = repo.area.repository(`it's "é" $(x) 日本`);
  expect(await repo.json('run', `Почини ${'very '.repeat(58)}`, '--repo', dir)).toMatchObject({ status: 'completed' });
});

test('a mistyped task name starts no agent and creates no task', async () => {
  const repo = scripted();
  expect(await repo.json('run', '012-fix-login')).toMatchObject({ error_code: 'task_not_found' });
  expect(existsSync(repo.path('tasks'))).toBe(false);
});
