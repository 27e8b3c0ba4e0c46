import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { scripted } from '../support/scripted.ts';

test.each([
  ['an echoed prompt', 'cat'],
  ['a verdict that is not the last word', 'approve; echo "On second thoughts"'],
  ['evidence past the end of the file', 'approve work.txt:99'],
  ['a command that nobody ran', "approve 'npm test passes'"],
])('%s is asked about once more, and never approves', async (_name, answer) => {
  const repo = scripted({ reviewer: `mark asked; ${answer}` });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status_detail: 'no_verdict', rounds: 0 });
  expect(repo.marked('asked')).toHaveLength(2);
});

test('a second answer counts, and "rate limit" in a finding aborts nothing', async () => {
  const first = 'if grep -q "could not be used"; then rework "429: rate limit, usage limit reached"; fi';
  const repo = scripted({ reviewer: [first, 'approve'] });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status: 'completed', rounds: 2 });
});

test('an unconfined reviewer that changes the work has no say', async () => {
  const repo = scripted({ reviewer: 'echo mended > work.txt; approve' });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status_detail: 'candidate_changed', rounds: 0 });
});

test.each([
  [{ reviewer: 'writer' }, 'assurance: isolated_same_provider'],
  [{ reviewer: 'codex' }, 'no author was started'],
  [{ reviewer: 'cursor' }, 'never reviews'],
  [{ assurance: 'live_acceptance_only' }, 'live_scenarios'],
])('with %j the launch is refused before anything is written', async (settings, hint) => {
  const repo = scripted({ settings });
  const message = expect.stringContaining(hint);
  expect(await repo.json('run', 'Write the work')).toEqual({ error_code: 'reviewer_unavailable', message });
  expect(['tasks', 'work.txt', '.git/taskgate'].filter((path) => existsSync(repo.path(path)))).toEqual([]);
});

test('one family reviews itself only where the user chose that, and the receipt says so', async () => {
  const repo = scripted();
  repo.write({
    'taskgate.yaml': repo.yaml.replace('zenith', 'ACME'),
    '../same.json': '{"strategy": "isolated_same_provider"}',
  });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ error_code: 'reviewer_unavailable' });
  await repo.taskgate('run', 'Write the work', '--assurance-config', '../same.json');
  expect(await repo.json('verify', '1')).toMatchObject({ ok: true, receipt: { assurance: 'isolated_same_provider' } });
});

test('live_acceptance_only completes on its scenarios and on nothing less', async () => {
  const repo = scripted({ settings: { assurance: 'live_acceptance_only', live_scenarios: ['smoke'] } });
  expect(await repo.json('run', 'Write the work')).toMatchObject({ status_detail: 'no_progress' });
  repo.script('author', `printf '## smoke\\n- Result: PASS\\n' > "$TASKGATE_NOTEBOOK/verification.md"`);
  expect(await repo.json('run', '1')).toMatchObject({ status: 'completed', reviewer: null, rounds: 0 });
});

describeWith(['bubblewrap'], 'a declared lookup', () => {
  test('needs no reviewer only while it cannot write', async () => {
    const repo = scripted({ author: 'touch work.txt; true', settings: { sandbox: 'required' } });
    await repo.taskgate('add', 'Look it up');
    repo.write({ [repo.file(1, 'task_contract.json')]: '{"review_policy": {"work_class": "read_only_lookup"}}' });
    expect(await repo.json('run', '1', '--dry-run')).toMatchObject({ reviewer: 'critic' });
    expect(await repo.json('run', '1', '--sandbox-mode', 'read-only')).toMatchObject({
      status: 'completed',
      rounds: 0,
    });
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});
