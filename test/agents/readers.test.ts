import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unwrapShell } from '../../src/agents/codex/events.ts';
import { streamReader } from '../../src/agents/registry.ts';
import { shellQuote } from '../../src/core/text.ts';
import { PROJECT, scratch } from '../support/scratch.ts';

const FIXTURES = `${PROJECT}/test/fixtures/agent-streams`;
const fixture = (name: string) => readFileSync(`${FIXTURES}/${name}.jsonl`, 'utf8').trimEnd().split('\n');

function replay(
  kind,
  lines: (string | object)[],
  { session = undefined, exitCode = 0 as number | null, stderr = '', runDir = FIXTURES } = {},
) {
  const reader = streamReader(kind, { session, runDir });
  const activities = lines.flatMap((line) => reader.read(typeof line === 'string' ? line : JSON.stringify(line)));
  return { activities, ...reader.progress(), conclusion: reader.conclude({ exitCode, stderr }) };
}

test.each(['codex', 'claude'])(
  "%s: a run reads as its command, output and answer, and a resumed run's usage is its own",
  (kind) => {
    const first = replay(kind, fixture(`${kind}-success`));
    expect(first.activities).toEqual([
      { kind: 'command', text: 'echo hello >> a.txt && git commit -am "Add greeting"' },
      { kind: 'output', text: expect.stringContaining('1 file changed') },
      { kind: 'text', text: 'Added the greeting and committed it.' },
    ]);
    expect(first.usage).toEqual({ input_tokens: 200, output_tokens: 40, cost_usd: kind === 'codex' ? null : 0.001296 });
    const second = replay(kind, fixture(`${kind}-resume`), { session: first.session as never });
    expect(second.usage).toEqual({
      input_tokens: 100,
      output_tokens: 20,
      cost_usd: kind === 'codex' ? null : 0.000648,
    });
    expect(second.session?.totals).toMatchObject({ input_tokens: 300, output_tokens: 60 });
  },
);

test.each([
  ['codex-401', { kind: 'login' }],
  ['codex-429', { kind: 'transient' }],
  ['codex-quota', { kind: 'quota' }],
  ['claude-401', { kind: 'login' }],
  ['claude-429', { kind: 'transient' }],
  ['claude-quota', { kind: 'quota', resets_at: 1798916400 }],
  ['claude-sigint', { kind: 'error' }],
])('%s is a failure even with exit 0', (name, failure) => {
  expect(replay(name.split('-')[0], fixture(name)).conclusion).toMatchObject({ ok: false, failure });
});

test.each(['codex', 'claude'])('%s: no stream succeeds before its last event, whatever junk it holds', (kind) => {
  const lines = fixture(`${kind}-verdict`);
  const junk = fc.oneof(
    fc.string(),
    fc.json(),
    fc.constantFrom(...lines).map((line) => line.slice(0, -1)),
  );
  fc.assert(
    fc.property(fc.array(junk), fc.nat(lines.length - 1), (noise, at) => {
      expect(replay(kind, [...lines.slice(0, at), ...noise]).conclusion.ok).toBe(false);
      expect(replay(kind, lines.toSpliced(at, 0, ...noise)).conclusion).toMatchObject({
        answer: { verdict: 'rework' },
      });
    }),
  );
});

test('codex: a warning, a retry that recovers and an example in passing are no failure and no verdict', () => {
  const message = (text: string) => ({ type: 'item.completed', item: { type: 'agent_message', text } });
  const refused = { type: 'error', message: 'Reconnecting... 1/5 (unexpected status 401 Unauthorized)' };
  const start = [...fixture('codex-verdict').slice(0, 2), refused];
  expect(replay('codex', start).failure).toBeUndefined();
  const { conclusion } = replay('codex', [
    ...start,
    { type: 'item.completed', item: { type: 'error', message: 'You’ve hit your usage limit for one model.' } },
    message('{"verdict":"approved"}'),
    message('The prompt shows {"verdict":"approved"} as an example.'),
    { type: 'turn.completed' },
  ]);
  expect(conclusion).toEqual({ ok: true, text: expect.any(String), answer: undefined });
});

test('claude: a quota warning is no failure, and JSON in its text is no verdict', () => {
  const { conclusion } = replay('claude', [
    { type: 'rate_limit_event', rate_limit_info: { status: 'allowed_warning', resetsAt: 1 } },
    { type: 'result', subtype: 'success', is_error: false, result: '{"verdict":"approved"}' },
  ]);
  expect(conclusion).toEqual({ ok: true, text: '{"verdict":"approved"}', answer: undefined });
});

test('claude: a command that ran without our shell ends the run', () => {
  const runDir = scratch().folder('run', { 'confined-shell': '' }).dir;
  expect(replay('claude', fixture('claude-success'), { runDir })).toMatchObject({
    failure: { kind: 'sandbox' },
    conclusion: { ok: false, failure: { kind: 'sandbox' } },
  });
});

test("codex: one command's own bubblewrap error is not a broken sandbox", () => {
  const item = {
    id: 'x',
    type: 'command_execution',
    command: 'npm test',
    aggregated_output: 'bwrap: No permissions',
    exit_code: 1,
  };
  const lines = fixture('codex-success');
  expect(replay('codex', [{ type: 'item.completed', item }, ...lines]).conclusion.ok).toBe(true);
});

test("codex: any script comes back out of the shell's quoting", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(...'a $`"\'\\\n!é') }), (script) => {
      expect(unwrapShell(`/bin/zsh -lc ${shellQuote(script)}`)).toBe(script);
      expect(unwrapShell(`/usr/bin/bash -c "${script.replace(/[$`"\\]/g, '\\$&')}"`)).toBe(script);
    }),
  );
});

test("a command agent's answer is its last line alone, and counts only with exit 0", () => {
  const verdict = '{"verdict":"approved"}';
  expect(replay('command', ['thinking', `${verdict}\r`, ' ']).conclusion).toMatchObject({
    answer: { verdict: 'approved' },
  });
  expect(replay('command', [verdict, 'was the example']).conclusion).toMatchObject({ ok: true, answer: undefined });
  expect(replay('command', [verdict], { exitCode: 3, stderr: 'rate limit' }).conclusion).toMatchObject({
    failure: { kind: 'error', message: expect.stringMatching(/status 3.*rate limit/) },
  });
});

test('cursor: exit 0 without a result is no success, and a refused login is named', () => {
  expect(replay('cursor', ['Workspace Trust Required']).conclusion.ok).toBe(false);
  expect(replay('cursor', [], { exitCode: 1, stderr: 'Error: Authentication required.' }).conclusion).toMatchObject({
    failure: { kind: 'login' },
  });
});
