import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProjection } from '../../src/dev-pipeline/projection.ts';
import { locate } from '../../src/tasks/task.ts';
import { PROJECT, scratch } from '../support/scratch.ts';
import { scripted } from '../support/scripted.ts';

const STREAMS = join(PROJECT, 'test/fixtures/dev-pipeline-events');
const stream = (name) =>
  readFileSync(join(STREAMS, `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const FLOW = ['--workflow', 'dev-pipeline'];

/** A stand-in for the CLI. It logs its arguments, and by default prints the captured stream of its operation. */
async function piped(script = 'date +%N > work.txt; cat "$S/$2.jsonl"', cast = {}) {
  const area = scratch();
  const agents = {
    codex: { command: ['false'], family: 'Codex' },
    critic: { command: [join(area.bin, 'repo-reviewer')], family: 'zenith' },
  };
  const repo = scripted({ area, ...cast, settings: { author: 'codex', agents } });
  const bin = area.folder('bin');
  const play = (body) =>
    bin.write({ 'dev-pipeline': `#!/bin/sh\nS='${STREAMS}' B='${bin.dir}'\necho "$*" >> "$B/calls"\n${body}\n` });
  play(script);
  await repo.taskgate('add', 'Add totals');
  const events = () => repo.records(1, 'dev-pipeline/projected-events.jsonl').map(({ sequence }) => sequence);
  return { ...repo, bin, play, events, calls: () => bin.read('calls').trim().split('\n') };
}

test('attempt_completed completes nothing: the bound reviewer does, and its rework resumes the owner', async () => {
  const repo = await piped(undefined, { reviewer: ['rework "Round once"', 'approve'] });
  expect(await repo.json('author', '1', ...FLOW, '--foreground')).toMatchObject({ status_detail: 'awaiting_review' });
  expect((await repo.json('status', '1')).status).toMatchObject({
    workflow: 'dev-pipeline',
    dev_pipeline: { last_sequence: 6 },
  });
  expect(await repo.json('run', '1', ...FLOW, '--operation', 'resume')).toMatchObject({
    status: 'completed',
    rounds: 2,
  });
  const dir = repo.path(repo.file(1, 'dev-pipeline'));
  const common = `--task-ref 001-add-totals --instruction-file ${dir}/owner-instruction.md --repo ${repo.dir} --state-dir ${dir}/core --owner-runtime codex --sandbox workspace-write`;
  expect(repo.calls()).toEqual([
    `owner start ${common} --artifact ${repo.path(repo.file(1, 'task_contract.json'))}`,
    `owner resume ${common}`,
  ]);
  expect(readFileSync(`${dir}/owner-instruction.md`, 'utf8')).toContain('Round once');
  expect(repo.events()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(repo.phases(1)).toEqual(['implementation', 'review', 'rework', 'review', 'completed']);
});

test('a failed attempt fails the run even on exit 0, and a retry needs state of its own', async () => {
  const repo = await piped('cat "$S/failed.jsonl"');
  expect((await repo.json('run', '1', ...FLOW)).message).toContain('Codex exited with code 1');
  expect(repo.phases(1)).toEqual(['implementation', 'failed']);
  expect(repo.read(repo.file(1, 'trace.md'))).not.toContain('tampered');
  const retry = ['run', '1', ...FLOW, '--operation', 'retry', '--retry-reason', 'native_unavailable'];
  for (const bad of [[], ['--state-dir', '../elsewhere']])
    expect(await repo.json(...retry, ...bad)).toMatchObject({ error_code: 'validation_error' });
  repo.play('echo new > work.txt; cat "$S/start.jsonl"');
  expect(await repo.json(...retry, '--state-dir', repo.file(1, 'dev-pipeline/second'))).toMatchObject({
    status: 'completed',
  });
  expect(repo.calls()[1]).toMatch(
    /^owner retry .*\/second .*--previous-state-dir \S+\/core --retry-reason native_unavailable$/,
  );
});

test.each([
  ['sed 3d "$S/start.jsonl"; sleep 600', 'is number 4, after 2'],
  ['head -5 "$S/start.jsonl"', 'ended without saying'],
  ['sed s/attempt_completed/blocked_on_user_decision/ "$S/start.jsonl"', 'blocked_on_user_decision'],
])('%s blocks the task and says why', async (script, cause) => {
  const repo = await piped(script);
  expect(await repo.json('run', '1', ...FLOW)).toMatchObject({
    status: 'blocked',
    rounds: 0,
    message: expect.stringContaining(cause),
  });
});

test('after a killed watcher each event is applied once, and a stop is marked before the signal', async () => {
  const repo = await piped(`[ "$1" = handoff ] && { kill -0 "$(cat "$B/pid")" && echo alive >> "$B/calls"; exit; }
    echo $$ > "$B/pid"; head -2 "$S/start.jsonl"
    until [ -e "$B/go" ]; do [ -d "$B" ] || exit; sleep 0.02; done
    head -4 "$S/start.jsonl"; while [ -d "$B" ]; do sleep 0.05; done`);
  await repo.taskgate('author', '1', ...FLOW);
  await expect.poll(repo.events).toEqual([1, 2]);
  await repo.killWatcher(1);
  repo.bin.write({ go: '' });
  await repo.taskgate('reattach', '1');
  await expect.poll(repo.events).toEqual([1, 2, 3, 4]);
  expect(await repo.json('stop', '1')).toMatchObject({ status_detail: 'stopped' });
  expect(repo.calls().slice(1)).toEqual([
    expect.stringMatching(/^handoff request-stop --task-ref 001-add-totals --state-dir \S+core$/),
    'alive',
  ]);
  expect(repo.read(repo.file(1, 'trace.md')).match(/dev-pipeline-event:/g)).toHaveLength(4);
});

function projecting() {
  const area = scratch();
  let made = 0;
  return () => locate(area.folder(`w${made++}`).dir, '001-add-totals');
}
const CORE = { bin: '', state_dir: 'core' };

test('wherever applying is cut short, a restart applies every event once and in order', () => {
  const [newTask, events] = [projecting(), [...stream('start'), ...stream('resume')]];
  const property = fc.property(fc.uniqueArray(fc.integer({ min: 1, max: 10 }), { maxLength: 4 }), (crashes) => {
    const [task, applied, left] = [newTask(), [], new Set(crashes)];
    const apply = ({ sequence }) => {
      if (left.delete(sequence)) throw new Error('killed');
      applied.push(sequence);
    };
    for (let starts = 0; starts <= crashes.length; starts++) {
      try {
        events.forEach(openProjection(task, CORE, apply));
      } catch (error) {
        expect(error.message).toBe('killed');
      }
    }
    expect(applied).toEqual(events.map(({ sequence }) => sequence));
  });
  fc.assert(property, { seed: 6, numRuns: 8 });
});

test("the CLI's own log fills a gap, and an event that does not fit is refused", () => {
  const [task, [first, second, third], applied] = [projecting()(), stream('start'), []];
  const log = `${JSON.stringify(first)}\n${JSON.stringify(second)}\n`;
  scratch().folder(task.dir, { 'dev-pipeline/core/events.jsonl': log });
  const take = openProjection(task, CORE, ({ sequence }) => applied.push(sequence));
  const faults = {
    task_ref: '002-x',
    attempt_id: 'a',
    run_id: 'r',
    kind: 'constructor',
    timestamp: '2027-01-02T15:52:49',
    schema_version: 1,
  };
  for (const [field, value] of Object.entries(faults))
    expect(() => take({ ...third, [field]: value }), field).toThrow(/dev-pipeline/);
  take(third);
  expect(applied).toEqual([1, 2, 3]);
});
