import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scripted, scriptedWorkspace, WRITES } from '../support/scripted.ts';

const HELD = { error_code: 'repository_held', blockers: [{ reason: 'unreviewed_overlapping_write' }] };

/** Task 1 has an unreviewed change in the repository, and task 2 wants it. */
async function held(cast = {}, prepare = 'true') {
  const repo = scripted(cast);
  repo.sh(prepare);
  await repo.taskgate('add', 'First');
  await repo.taskgate('add', 'Second');
  await repo.taskgate('author', '1', '--foreground');
  return repo;
}

const revertIn = (text: string) => /cd .*git apply[^`\n]*/.exec(text)?.[0] ?? 'false';

test('a symlink, a linked worktree and another workspace all meet one hold, which a typed `completed` does not end', async () => {
  const repo = await held();
  const task = repo.file(1, 'task.md');
  repo.write({ [task]: repo.read(task).replace(/^status:.*/m, 'status: completed') });
  const untouched = () => repo.sh('find tasks/002-* -printf "%p %C@\\n"');
  const before = untouched();
  expect(await repo.json('run', '2')).toMatchObject({
    ...HELD,
    message: expect.stringMatching(/Task 1 \("First"\).*taskgate run 1/s),
  });
  expect(untouched()).toBe(before);

  symlinkSync(repo.dir, repo.path('../alias'));
  repo.git('worktree', 'add', '-q', '../linked');
  const other = scriptedWorkspace({ area: repo.area });
  for (const dir of ['../alias', '../linked'])
    expect(await other.json('run', 'Third task', '--repo', dir)).toMatchObject(HELD);
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed', rounds: 1 });
  expect(await repo.json('admission', '2')).toMatchObject({ admitted: true });
});

test("the printed revert frees the repository and keeps the user's uncommitted work", async () => {
  const mine = 'echo "edited " >> README.md; echo draft > draft.txt; git config apply.whitespace error';
  const author = `${WRITES}; echo new > README.md; rm draft.txt; printf '\\0\\1' > blob; git add -A; git commit -qm Work`;
  const repo = await held({ author }, mine);
  repo.git('gc', '-q', '--prune=now');
  repo.sh(revertIn((await repo.json('run', '2')).message));
  expect(repo.git('status', '--porcelain')).toBe(' M README.md\n?? draft.txt');
  expect([repo.read('README.md'), repo.git('log', '--format=%s')]).toEqual(['A project.\nedited \n', 'Start']);
  repo.script('author', WRITES);
  expect(await repo.json('run', '2')).toMatchObject({ status: 'completed' });
  expect(repo.ledger().find(({ reason }) => reason === 'reverted').run_ids).toHaveLength(1);
});

test('reverting a cancelled task spares an ignored file of the user that its author had unignored', async () => {
  const files = { '.gitignore': '.env\nlocal/\n' };
  const repo = await held(
    { author: `${WRITES}; rm .gitignore`, files },
    'echo key > .env; mkdir local; echo a > "local/it s"',
  );
  repo.sh(revertIn((await repo.taskgate('set-status', '1', 'cancelled')).stderr));
  expect(repo.git('status', '--porcelain', '--ignored')).not.toMatch(/^[^!]/m);
  expect([repo.read('.env'), repo.read('local/it s')]).toEqual(['key\n', 'a\n']);
});

test.each([
  ['unignored', 'rm .gitignore'],
  ['added by force', 'git add -f .env'],
  ['put behind a link', 'rm lib; cp -r src lib'],
])('the printed revert frees the repository, though a file that the author %s is still there', async (_how, author) => {
  const files = { '.gitignore': '.env\n', 'src/a.txt': 'a\n' };
  const repo = await held({ author: `${WRITES}; ${author}`, files }, 'echo key > .env; ln -s src lib');
  repo.sh(revertIn((await repo.taskgate('run', '2')).stderr));
  expect(await repo.json('admission', '2', '--repo', '.')).toMatchObject({ admitted: true });
});

test('several repositories are claimed all or none, and a refused launch binds no reviewer', async () => {
  const repo = await held();
  const free = repo.area.repository('a-free-one');
  expect(await repo.json('run', '2', '--repo', free.dir, '--repo', '.')).toMatchObject(HELD);
  expect(existsSync(repo.path(repo.file(2, 'reviews')))).toBe(false);
  expect(await repo.json('run', 'Third task', '--repo', free.dir)).toMatchObject({ status: 'completed' });
});

test('a hold survives a move of the repository, and one whose task was deleted can be given up', async () => {
  const repo = await held();
  repo.sh('mv "$PWD" ../moved');
  const moved = repo.area.folder('moved');
  expect(await moved.json('run', '2')).toMatchObject(HELD);
  moved.sh('rm -r tasks/001-*');
  expect((await moved.json('run', '2')).message).toContain('taskgate abandon --repo');
  await moved.taskgate('abandon', '--repo', '.', '--reason', 'Deleted');
  expect(await moved.json('admission', '2')).toMatchObject({ admitted: true });
});

test('a task goes on in its moved worktree, with its work still under review', async () => {
  const repo = scripted();
  repo.git('worktree', 'add', '-q', '../linked');
  await repo.taskgate('add', 'First');
  await repo.taskgate('author', '1', '--foreground', '--repo', '../linked');
  repo.git('worktree', 'move', '../linked', '../moved');
  expect((await repo.json('run', '1')).message).toContain('--repo');
  expect(await repo.json('run', '1', '--repo', '../moved')).toMatchObject({ status: 'completed', files_changed: 1 });
});

test('a task can be cancelled, and its revert printed, though one of its repositories is gone', async () => {
  const repo = scripted({ author: `${WRITES}; echo more > ../repo/work.txt` });
  const other = repo.area.repository('other');
  await repo.taskgate('add', 'First');
  await repo.taskgate('author', '1', '--foreground', '--repo', other.dir, '--repo', '.');
  repo.sh('rm -rf ../other');
  expect((await repo.json('accept', '1', '--reason', 'Fine')).error_code).toBe('repository_not_found');
  repo.sh(revertIn((await repo.taskgate('set-status', '1', 'cancelled')).stderr));
  expect(repo.git('status', '--porcelain')).toBe('');
});

test("deleting a task's records does not let it complete unreviewed", async () => {
  const repo = await held();
  repo.sh('rm -r tasks/001-*/reviews');
  expect(await repo.json('set-status', '1', 'completed')).toMatchObject({ error_code: 'gates_not_passed' });
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed', files_changed: 1 });
});

test('nor does deleting all of them, while a task that never ran completes by hand', async () => {
  const repo = await held();
  repo.sh('rm -r tasks/001-*/reviews tasks/001-*/.runner');
  expect(await repo.json('set-status', '1', 'completed')).toMatchObject({ error_code: 'gates_not_passed' });
  const { id } = await repo.json('add', 'By hand', '--repo', '.');
  expect(await repo.json('set-status', `${id}`, 'completed')).toMatchObject({ status: 'completed' });
});

test('deleting the ledger does not leave the reviewer an empty diff', async () => {
  const repo = await held();
  repo.sh('rm -r .git/taskgate');
  expect(await repo.json('review', '1', '--foreground')).toMatchObject({ status: 'completed', files_changed: 1 });
});
