import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { takeFingerprint } from '../../src/task-agent/fingerprint.ts';
import { unsettledTasks } from '../../src/task-agent/unsettled.ts';
import { sample } from './sample.ts';

const KEEPS_PROMPT = 'cat > "$MARKS/../prompt"';
const prompt = (old) => old.area.folder('.').read('prompt');

test.each(['review', 'run'])(
  '%s completes a task left awaiting review, from the old base, with no author',
  async (command) => {
    const old = sample({ author: 'mark author', reviewer: `${KEEPS_PROMPT}; approve a.txt:1` });
    const committed = old.shop.git('diff', '--name-only', 'HEAD~', 'HEAD');
    expect(await old.json(command, '5', '--foreground')).toMatchObject({ status: 'completed', rounds: 1 });
    expect(prompt(old)).toContain(`git diff ${old.shop.git('rev-parse', 'HEAD~^{tree}')}`);
    for (const path of [committed, 'staged.txt', 'заметка.md']) expect(prompt(old)).toContain(`b/${path}`);
    expect(old.marked('author')).toEqual([]);
    expect(await old.json('verify', '5')).toMatchObject({ ok: true });
    expect(await old.blockers(7)).toEqual([]);
  },
);

test('a task left in rework goes to an author with the old findings, and on to completion', async () => {
  const old = sample({ author: `cp "$TASKGATE_NOTEBOOK/findings.md" work.txt; ${KEEPS_PROMPT}`, reviewer: 'approve' });
  const finding = old
    .read(old.file(6, 'findings.md'))
    .split('\n')
    .filter((line) => line && !/^(#|Verdict)/.test(line))[0];
  expect(await old.json('run', '6', '--runner', 'claude')).toMatchObject({ status: 'completed', rounds: 2 });
  expect(prompt(old)).toContain('The reviewer asked for rework');
  expect(old.handbook.read('work.txt')).toContain(finding);
  expect(old.phases(6).slice(-3)).toEqual(['rework', 'review', 'completed']);
});

test('racing first launches adopt every old ledger once, and the adopted holds still block', async () => {
  const old = sample();
  const launches = ['4', '7', '8'].map((id) => old.json('author', id, '--repo', old.shop.dir));
  expect((await Promise.all(launches)).map(({ error_code }) => error_code)).toEqual(Array(3).fill('repository_held'));
  expect(unsettledTasks(old.dir)).toEqual([]);
  expect(await old.blockers(7)).toEqual(['unreviewed_overlapping_write']);
  expect(await old.blockers(7, old.handbook)).toEqual(['unreviewed_overlapping_write']);
  expect(await old.json('status', '6')).toMatchObject({ summary: { next: 'taskgate author 6' } });

  const cancelled = await old.taskgate('set-status', '5', 'cancelled');
  expect(cancelled.stderr).toContain('staged.txt');
  expect(await old.blockers(7)).toEqual([]);
});

test('a dry run adopts nothing, and sees the old repository and its blockers', async () => {
  const old = sample();
  expect(await old.json('review', '5', '--dry-run')).toMatchObject({ reviewer: 'codex', repositories: [old.shop.dir] });
  expect(await old.json('author', '7', '--repo', old.shop.dir, '--dry-run')).toMatchObject({
    error_code: 'repository_held',
  });
  expect(existsSync(old.shop.path('.git/taskgate'))).toBe(false);
});

test('an old task is not completed by its status, is by a person, and is not run again once completed', async () => {
  const old = sample();
  await expect(old.call('task_set_status', { task: 5, status: 'completed' })).rejects.toMatchObject({
    code: 'gates_not_passed',
  });
  expect(await old.json('accept', '5', '--reason', 'Read it myself')).toMatchObject({ status: 'completed' });
  expect(await old.blockers(7)).toEqual([]);
  expect(await old.json('run', '1')).toMatchObject({ error_code: 'not_launchable' });
});

test('a reopened task gets a new author and a new review, despite its old approval', async () => {
  const old = sample({ reviewer: 'approve' });
  await old.call('task_set_status', { task: 1, status: 'planned' });
  const repo = old.area.repository('fresh');
  expect(await old.json('run', '1', '--repo', repo.dir)).toMatchObject({ status: 'completed', rounds: 3 });
});

test("a Python application's gates do not lapse unseen", async () => {
  const old = sample();
  old.edit(5, '.runner/runner.json', (text) => text.replace('"spec": null', '"spec": "shop.hooks:app"'));
  expect(await old.json('review', '5')).toMatchObject({ error_code: 'application_refused' });
  expect(await old.json('review', '5', '--application', 'none', '--foreground')).toMatchObject({ status: 'completed' });
});

test("an old task's commit is refused a push before any launch has adopted it", async () => {
  const old = sample();
  const { problems } = await old.json('pre-push', '--root', '.', '--repo', old.shop.dir, '--base', 'HEAD~');
  expect(problems).toEqual([expect.objectContaining({ message: expect.stringContaining('work of task 5') })]);
});

test.each([
  ['nothing else was written', 'true', ''],
  ['the user has written since', 'echo mine > mine.txt', '?? mine.txt\n?? old.txt'],
])('an old change from a clean checkout is reverted only if it is all there is: %s', async (_name, since, left) => {
  const old = sample();
  const repo = old.area.repository('clean');
  const before = takeFingerprint(requireRepository(repo.dir));
  repo.write({ 'old.txt': 'By the old author\n' });
  const after = takeFingerprint(requireRepository(repo.dir));
  const closed = {
    record: 'closed',
    run_id: 'r',
    closed_at: '2026-01-01T00:00:00+00:00',
    changed: true,
    before,
    after,
  };
  old.edit(5, '.runner/write-admission.jsonl', () => `${JSON.stringify(closed)}\n`);
  repo.sh(since);
  const { message } = await old.json('author', '7', '--repo', repo.dir);
  repo.sh(/`(cd [^`]*)`/.exec(message)?.[1] ?? 'false');
  expect(repo.git('status', '--porcelain')).toBe(left);
});
