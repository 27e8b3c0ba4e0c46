import { expect, test } from 'vitest';
import { type Cast, scripted, WRITES } from '../support/scripted.ts';

const COMMIT = 'git add -A && git commit -qm';

async function authored(cast: Cast = {}, prepare = 'true') {
  const repo = scripted(cast);
  repo.sh(prepare);
  await repo.taskgate('add', 'First');
  const author = () => repo.taskgate('author', '1', '--foreground');
  await author();
  return {
    ...repo,
    author,
    pins: () => repo.git('for-each-ref', '--format=%(refname)', 'refs/taskgate'),
    async cancelAndRevert() {
      const { stderr } = await repo.taskgate('set-status', '1', 'cancelled');
      repo.git('gc', '-q', '--prune=now');
      repo.sh(/cd .*/.exec(stderr)?.[0] ?? 'false');
    },
  };
}

test('the revert spares what the user wrote and committed between two runs', async () => {
  const repo = await authored();
  repo.sh('echo mine > mine.txt && git add mine.txt && git commit -qm Mine && echo draft > draft.txt');
  repo.script('author', 'echo more >> work.txt; git add work.txt; git commit -qm Work');
  await repo.author();
  await repo.cancelAndRevert();
  expect([repo.git('log', '--format=%s'), repo.git('status', '--porcelain')]).toEqual(['Mine\nStart', '?? draft.txt']);
});

test('the revert of a reopened task spares the task that completed meanwhile', async () => {
  const repo = await authored();
  await repo.taskgate('set-status', '1', 'cancelled');
  repo.script('author', 'echo two > two.txt; git add two.txt; git commit -qm Two');
  expect(await repo.json('run', 'Second task')).toMatchObject({ status: 'completed' });
  await repo.taskgate('set-status', '1', 'planned');
  repo.script('author', 'echo more >> work.txt');
  await repo.author();
  await repo.cancelAndRevert();
  expect([repo.git('log', '--format=%s'), repo.git('status', '--porcelain')]).toEqual(['Two\nStart', '']);
});

test("the revert does not rewind a branch of the user's that the author switched to", async () => {
  const wip = `git checkout -qb wip && echo wip > wip.txt && ${COMMIT} Wip && git checkout -q main`;
  const repo = await authored({ author: `git checkout -q wip; ${WRITES}` }, wip);
  await repo.cancelAndRevert();
  expect([repo.git('log', '--format=%s', 'wip'), repo.git('status', '-sb')]).toEqual(['Wip\nStart', '## main']);
});

test('work that was stashed while another task ran is still shown to its reviewer', async () => {
  const repo = await authored();
  repo.git('stash', '-u');
  repo.script('author', 'echo two > two.txt');
  repo.script('reviewer', 'approve two.txt:1');
  await repo.taskgate('run', 'Second task');
  repo.git('stash', 'pop');
  const { changes } = await repo.json('review', '1', '--foreground');
  expect(changes).toContainEqual({ status: 'A', path: 'work.txt' });
});

test('a change inside a submodule is shown to the reviewer, can be cited, and is reverted', async () => {
  const submodule = `git init -q ../lib && (cd ../lib && echo old > lib.txt && ${COMMIT} Lib) &&
    git -c protocol.file.allow=always submodule add -q ../lib lib && git commit -qm Submodule`;
  const reviewer = 'grep -q "^+a new line" && approve lib/lib.txt:2';
  const author = 'echo "a new line" >> lib/lib.txt';
  const repo = await authored({ author, reviewer }, submodule);
  await repo.cancelAndRevert();
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await repo.json('run', 'Second task')).toMatchObject({ status: 'completed' });
});

test("the user's uncommitted work in a submodule outlives its gc, and no pin outlives the task", async () => {
  const submodule = `git init -q ../lib && (cd ../lib && echo old > lib.txt && ${COMMIT} Lib) &&
    git -c protocol.file.allow=always submodule add -q ../lib lib && git commit -qm Submodule && echo mine >> lib/lib.txt`;
  const repo = await authored({ author: 'echo new >> lib/lib.txt; git -C lib gc -q --prune=now' }, submodule);
  repo.git('-C', 'lib', 'gc', '-q', '--prune=now');
  await repo.cancelAndRevert();
  expect(repo.read('lib/lib.txt')).toBe('old\nmine\n');
  expect(repo.git('-C', 'lib', 'for-each-ref', 'refs/taskgate/held')).toBe('');
});

test('uncommitted work that an author discards is named to the reviewer, and can be had back after git gc', async () => {
  const reviewer = 'grep -A2 "discards the user" | grep -qx -- "- draft.txt" && approve';
  const repo = scripted({ author: 'git reset -q --hard; git clean -qf; echo new > work.txt', reviewer });
  repo.write({ 'README.md': 'Mine.\n', 'draft.txt': 'A draft.\n' });
  const { status, message } = await repo.json('run', 'Some work');
  expect([status, message]).toEqual(['completed', expect.stringContaining('work in README.md, draft.txt is gone')]);
  repo.git('gc', '-q', '--prune=now');
  repo.sh(`${/`(git .*)FILE`/.exec(message)?.[1]} README.md draft.txt`);
  expect([repo.read('README.md'), repo.read('draft.txt')]).toEqual(['Mine.\n', 'A draft.\n']);
});

test('work that the user puts aside between two runs is not held against the author', async () => {
  const repo = await authored({ reviewer: 'grep -q "discards the user" || approve' }, 'echo mine >> README.md');
  repo.git('stash');
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed' });
});

test('the revert does not leave the user inside a rebase that the author began', async () => {
  const diverge = `git checkout -qb side && echo side > README.md && ${COMMIT} Side &&
    git checkout -q main && echo main > README.md && ${COMMIT} Main`;
  const repo = await authored({ author: 'git rebase side; true' }, diverge);
  await repo.cancelAndRevert();
  expect(repo.git('status')).toBe('On branch main\nnothing to commit, working tree clean');
});

test("a cancelled task's pins last a month, and then go with the next release", async () => {
  const repo = await authored();
  await repo.taskgate('set-status', '1', 'cancelled');
  const kept = repo.pins();
  expect(kept).toMatch(/^(refs\/taskgate\/left\/.*\n?)+$/);
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  repo.git('update-ref', `refs/taskgate/left/2020-01-01/${tree}`, tree);
  repo.script('author', 'echo two > other.txt');
  await repo.taskgate('run', 'Second task');
  expect(repo.pins()).toBe(kept);
});

test("a task that is reopened after its revert starts afresh, and is not credited with others' commits", async () => {
  const repo = await authored();
  await repo.cancelAndRevert();
  repo.sh(`echo mine > mine.txt && ${COMMIT} Mine`);
  await repo.taskgate('set-status', '1', 'planned');
  expect(await repo.json('run', '1')).toMatchObject({
    status: 'completed',
    changes: [{ status: 'A', path: 'work.txt' }],
  });
});
