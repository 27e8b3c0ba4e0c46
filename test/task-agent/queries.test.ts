import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { identify } from '../../src/process/identity.ts';
import { canonicalDigest, takeFingerprint } from '../../src/task-agent/fingerprint.ts';
import { unsettledTasks } from '../../src/task-agent/unsettled.ts';
import { startProcess } from '../support/scratch.ts';
import { filesUnder, SAMPLE, sample } from './sample.ts';

const UNREVIEWED = ['unreviewed_overlapping_write'];

/** An answer of task-agent's, less its wording and the clock. Copied values stay as they are. */
function pattern(value, digests, key = '') {
  if (key === 'run_status' || key === 'supervision_boundary' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => pattern(item, digests));
  if (typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, pattern(item, digests, name)]));
  if (key === 'age_seconds' || key === 'stale') return expect.anything();
  if (key === 'modified_at') return expect.closeTo(value, 2);
  return String(value).startsWith('<text:') ? expect.stringMatching(/\w/) : (digests[value] ?? value);
}

test("every query gives task-agent's answer, and changes no file", async () => {
  const old = sample();
  // These digests cover absolute paths, so each is made again for the scratch root.
  const digests = Object.fromEntries(
    [5, 6].map((id) => {
      const original = readFileSync(join(SAMPLE, 'workspace', old.file(id, '.runner/write-admission.jsonl')), 'utf8');
      const [before, after] = [
        JSON.parse(original.split('\n')[1]),
        old.records(id, '.runner/write-admission.jsonl')[1],
      ];
      return [canonicalDigest(before.after), canonicalDigest(after.after)];
    }),
  );
  const stamps = () =>
    filesUnder(old.area.dir)
      .filter((path) => !path.includes('/.state/'))
      .map((path) => `${path} ${statSync(path).ctimeMs}`);
  const before = stamps();
  const names = readdirSync(join(SAMPLE, 'expected')).filter((name) => /^\d/.test(name));
  expect(names).toHaveLength(40);
  for (const name of names) {
    const [folder, query, repo] = name.split('.');
    const input = { task: `tasks/${folder}`, ...(query === 'admission' && { repo: old[repo].dir }) };
    expect(await old.call(`task_${query}`, input), name).toMatchObject(pattern(old.expected(name), digests));
  }
  expect(stamps()).toEqual(before);
});

test('a repository is fingerprinted exactly as task-agent did it', () => {
  const old = sample();
  const original = JSON.parse(readFileSync(join(SAMPLE, 'expected/fingerprints.json'), 'utf8'));
  for (const [name, { fingerprint, tracked_content_input }] of Object.entries(old.expected('fingerprints.json'))) {
    expect(canonicalDigest(original[name].tracked_content_input)).toBe(fingerprint.tracked_content_digest);
    expect(takeFingerprint(requireRepository(old[name].dir))).toEqual({
      ...fingerprint,
      tracked_content_digest: canonicalDigest(tracked_content_input),
    });
  }
});

test('cancelling or reverting frees an old change, and a hand-typed completed does not', async () => {
  const old = sample();
  old.edit(5, 'task.md', (text) => text.replace(/status: .*/, 'status: completed'));
  expect(await old.blockers(7)).toEqual(UNREVIEWED);
  old.shop.sh('git reset -q --hard HEAD~ && git clean -fdq');
  expect(await old.blockers(7)).toEqual([]);

  expect(await old.blockers(7, old.handbook)).toEqual(UNREVIEWED);
  await old.call('task_set_status', { task: 6, status: 'cancelled' });
  expect(await old.blockers(7, old.handbook)).toEqual([]);
});

test("going back to the user's own uncommitted work is a revert, and no command offers to destroy that work", async () => {
  const old = sample();
  const before = takeFingerprint(requireRepository(old.shop.dir));
  old.shop.write({ 'agent.txt': 'By the old author.\n' });
  const closed = { record: 'closed', run_id: 'r', closed_at: '2027-01-02T15:34:50+00:00', changed: true };
  const after = takeFingerprint(requireRepository(old.shop.dir));
  old.edit(5, '.runner/write-admission.jsonl', () => `${JSON.stringify({ ...closed, before, after })}\n`);
  const { blockers } = await old.call('task_admission', { task: 7, repo: old.shop.dir });
  expect(blockers[0].detail).not.toMatch(/git (apply|reset)/);
  old.shop.sh('rm agent.txt');
  expect(await old.blockers(7)).toEqual([]);
});

test('an old approval stands until an author works again, whatever the tree or the new checks', async () => {
  const old = sample({ settings: { checks: ['false'] } });
  old.edit(1, '.runner/write-admission.jsonl', (text) => text.replace(/.*completion_accepted.*\n/g, ''));
  expect((await old.call('task_state', { task: 1 })).completion.ready).toBe(true);
  expect(await old.blockers(5)).toEqual([]);

  const later = { phase: 'rework', entered_at: '2027-01-02T15:35:00+00:00' };
  old.edit(1, 'phases.json', (text) => JSON.stringify({ ...JSON.parse(text), history: [later] }));
  expect((await old.call('task_state', { task: 1 })).review).toMatchObject({
    satisfied: false,
    author_work_after_approval: later,
  });
  expect(await old.blockers(5)).toEqual([...UNREVIEWED, ...UNREVIEWED]);
});

test('a process of task-agent that still runs blocks its repository and its task, until it is stopped', async () => {
  const old = sample();
  const log = old.path(old.file(5, '.runner/runner.log'));
  const running = startProcess('sh', ['-c', 'exec sleep 600 >> "$0"', log], { env: old.area.env, input: undefined });
  const { pid, start, pid_namespace } = identify(running.child.pid);
  const process_identity = createHash('sha256').update(start).digest('hex');
  const here = (text) => text.replace(/pid:\[\d+\]/g, pid_namespace);
  old.edit(5, '.runner/write-admission.jsonl', (text) => here(`${text.split('\n')[0]}\n`));
  old.edit(5, '.runner/runner.json', (text) =>
    JSON.stringify({ ...JSON.parse(here(text)), pid, process_identity, finished_at: undefined }),
  );
  expect(await old.blockers(7)).toEqual(['live_overlapping_write']);
  expect(await old.blockers(5)).toEqual(['unresolved_own_write_scope']);
  expect((await old.call('task_state', { task: 5 })).supervision).toMatchObject({
    live: true,
    processes: [{ role: 'child', pid, evidence: 'identity_match' }],
  });
  expect(await old.json('author', '7', '--repo', old.shop.dir)).toMatchObject({ error_code: 'repository_held' });
  expect(await old.json('review', '5')).toMatchObject({ error_code: 'already_running' });

  expect(await old.json('stop', '5')).toMatchObject({ stopped_pid: pid });
  await running.done;
  expect(await old.blockers(7)).toEqual(UNREVIEWED);
});

test('a large workspace is searched once, and again when tasks arrive or task-agent is used', async () => {
  const old = sample();
  old.write(Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`tasks/${n + 100}-t/task.md`, '# T\n'])));
  const found = () => unsettledTasks(old.dir).map(({ id }) => id);
  const ledger = old.read(old.file(5, '.runner/write-admission.jsonl'));
  expect(found()).toEqual([5, 6]);
  expect(existsSync(old.path('.state/task-agent-ledgers'))).toBe(true);

  old.write({ 'tasks/100-t/.runner/write-admission.jsonl': ledger });
  expect(found()).toEqual([5, 6]);
  old.write({ 'tasks/900-new/task.md': '# T\n', 'tasks/900-new/.runner/write-admission.jsonl': ledger });
  expect(found()).toEqual([5, 6, 900]);
  old.write({ '.state/tasks-index.db': 'used' });
  expect(found()).toEqual([5, 6, 100, 900]);
});
