import { expect, test } from 'vitest';
import { evidenceResult } from '../../src/completion/required-evidence.ts';
import { callOperation } from '../../src/operations/table.ts';
import { versionOf } from '../../src/workspace/cache.ts';
import { backlog } from '../support/backlog.ts';
import { PROJECT } from '../support/scratch.ts';
import { isAlive, scripted } from '../support/scripted.ts';
import { token } from './support.ts';

const messages = ({ problems }) => problems.map(({ kind, message }) => `${kind}: ${message}`);

test('this checkout has its rules and skills wired, and no secret in it', async () => {
  const report = await callOperation('workspace_health', {}, { cwd: PROJECT, env: {}, actor: 'tester' });
  expect(messages(report).filter((message) => /^(secret|skill|wiring)/.test(message))).toEqual([]);
  expect(report.notices.join()).not.toContain('no rules');
});

test('a fault made after a clean check is noticed, and --fix mends what is safe to mend', async () => {
  const repo = backlog();
  await repo.call('workspace_init', { hooks: true });
  for (const title of ['One', 'Two', 'Three']) await repo.add(title);
  await expect.poll(() => versionOf(repo.path(repo.file(3)))).not.toBeNaN();
  expect(await repo.call('workspace_health')).toMatchObject({ ok: true, tasks: 3, notices: [] });

  repo.editByHand(2, 'status:', 'blocked_by: [9]\nstatus:');
  expect(messages(await repo.call('workspace_health'))).toEqual([expect.stringMatching(/^task: 002-two names task 9/)]);
  repo.editByHand(2, '[9]', '[3]');
  repo.editByHand(3, 'status:', 'blocked_by: [2]\nstatus:');
  expect(messages(await repo.call('workspace_health'))).toEqual([expect.stringContaining('waits on the next')]);
  repo.editByHand(3, '[2]', '[]');

  repo.sh(`rm ${repo.file(1, 'plan.md')} .claude/skills/backlog .git/hooks/pre-push`);
  repo.write({
    'CLAUDE.md': '@docs/gone.md\n',
    '.agents/skills/mine/SKILL.md': '---\nname: mine\n---\n',
    'notes.txt': `\n${token()}`,
    '.state/ignored.txt': token(),
  });
  const lasting = [
    /^skill: .agents\/skills\/mine\/SKILL.md has no description/,
    /^wiring: CLAUDE.md imports docs/,
    /^secret: notes.txt:2/,
  ];
  const before = await repo.taskgate('health');
  expect(before.code).toBe(1);
  expect(before.stderr).toMatch(/no plan.md.*skills\/backlog is missing.*pre-push is missing.*CLAUDE.md lacks/s);
  expect(before.stderr).not.toContain('ghp_');
  expect(messages(await repo.call('workspace_health', { fix: true }))).toEqual(
    lasting.map((text) => expect.stringMatching(text)),
  );
  expect(repo.read('CLAUDE.md')).toBe('@docs/gone.md\n\n@AGENTS.md\n');
});

test('a dead run, a hold that nothing will end and a damaged ledger are each named with their fix', async () => {
  const repo = scripted({ author: 'echo work > work.txt; mark started; await end' });
  const health = async (input = {}) =>
    messages(await callOperation('workspace_health', input, { cwd: repo.dir, env: repo.area.env, actor: 'tester' }));
  await repo.taskgate('add', 'Work');
  await expect.poll(() => versionOf(repo.path(repo.file(1, 'task.md')))).not.toBeNaN();
  expect(await health()).toEqual([]);
  await repo.taskgate('run', '1', '--detach');
  const author = await repo.reached('started');
  expect(await health()).toEqual([]);

  await repo.killWatcher(1);
  expect(await health({ fix: true })).toEqual([expect.stringContaining('taskgate reattach 1')]);
  expect(isAlive(author)).toBe(true);
  repo.signal('end');
  await expect.poll(health).toEqual([expect.stringContaining('The run of task 1 died')]);
  expect(await health({ fix: true })).toEqual([]);
  expect([repo.read('work.txt'), repo.launch(1).ending.status]).toEqual(['work\n', 'blocked']);

  const task = repo.file(1, 'task.md');
  repo.write({ [task]: repo.read(task).replace('"blocked"', '"completed"') });
  expect(await health()).toEqual([expect.stringMatching(/^ledger: Task 1 is marked completed, but still holds/)]);
  repo.sh('rm -r tasks/001-*');
  expect(await health()).toEqual([expect.stringContaining('taskgate abandon --repo')]);
  repo.sh('sed -i 2d .git/taskgate/admission.jsonl');
  expect(await health()).toEqual([expect.stringContaining('has lost a line after record 1')]);
});

test('deliverables gives errors, warnings and the limits that were asked for', async () => {
  const repo = backlog();
  await repo.add('Report');
  const files = { 'manifest.json': '{"deliverables": ["a.csv"]}', 'a.csv': '1,2\n', 'b.csv': '3' };
  for (const [name, text] of Object.entries(files)) repo.write({ [repo.file(1, `deliverables/${name}`)]: text });
  expect(await repo.call('task_deliverables', { task: 1 })).toMatchObject({
    ok: true,
    registered: ['a.csv'],
    total_bytes: 4,
  });
  expect(await repo.taskgate('deliverables', 'tasks/001-report', '--max-bytes', '3')).toEqual({
    code: 1,
    stdout: 'WARN: "b.csv" is not registered.\n',
    stderr: 'FAIL: The deliverables exceed 3 bytes.\n',
  });
});

test('recorded verification is what the gate reads, and pasted evidence cannot pass another gate', async () => {
  const repo = backlog();
  await repo.add('Verify');
  const record = (gate, evidence, result?) =>
    repo.call('task_record_verification', { task: 1, gate, evidence, result });
  await Promise.all([record('unit', 'npm test'), record('live', 'Log:\n## other\n- Result: PASS', 'gap')]);
  const text = repo.read(repo.file(1, 'verification.md'));
  expect(text).toMatch(/^# Verification: 001-verify\n\nDate: .*\nEnvironment: .*\n/);
  expect(text).toContain('\n\n## unit\n\n- Result: **OK**\n- Evidence: npm test\n');
  expect(['unit', 'live', 'other'].map((gate) => evidenceResult(text, gate))).toEqual(['OK', 'GAP', undefined]);
  await expect(record('unit', 'x', 'maybe')).rejects.toMatchObject({ code: 'validation_error' });
});
