import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextStep } from '../../src/runs/decide/next-step.ts';

const LIMITS = { time: 100, tokens: 1000, retry_delay: 5 };
const failure = (kind, more = {}) => ({ kind: 'agent_failed', failure: { kind, message: kind, ...more } });
const SETBACKS = [
  { kind: 'interrupted', began: true },
  { kind: 'halted', detail: 'stalled', message: '' },
  ...['quota', 'transient', 'login', 'session_lost', 'error'].map((kind) => failure(kind)),
];
const OUTCOMES = {
  author: [{ kind: 'authored' }],
  check: [true, false].map((passed) => ({ kind: 'checked', passed })),
  review: [...['approved', 'rework'].map((decision) => ({ kind: 'reviewed', decision })), { kind: 'unusable_verdict' }],
};
const run = fc.constantFrom('author', 'check', 'review').chain((kind) =>
  fc.record({
    kind: fc.constant(kind),
    run_id: fc.constantFrom('a', 'b'),
    outcome: fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...OUTCOMES[kind]) }, fc.constantFrom(...SETBACKS)),
    progress_key: fc.constantFrom('now', 'before'),
    mending: fc.boolean(),
    finished_ms: fc.constant(0),
  }),
);
const seldom = (value, usually) => fc.constantFrom(usually, usually, usually, usually, value);
const result = fc.option(fc.record({ run_id: fc.constantFrom('a', 'b'), passed: seldom(false, true) }), {
  nil: undefined,
});
const anyFacts = fc
  .record({
    goal: fc.constantFrom('run', 'author', 'review'),
    now: fc.constantFrom(0, 1e9),
    cancelled: seldom(true, false),
    stopRequest: seldom({ detail: 'stopped', message: '' }, undefined),
    spent: fc.record({ seconds: seldom(100, 1), tokens: seldom(1000, null), cost_usd: fc.constant(null) }),
    needsFreshAuthor: seldom(true, false),
    paperwork: seldom([{ gate: 'plan_unfinished', reason: '' }], []),
    checks: fc.array(fc.record({ command: fc.constant('test'), result }), { maxLength: 2 }),
    review: fc.record({ required: fc.boolean(), satisfied: fc.boolean(), reason: fc.constant('') }),
    runs: fc.array(run, { maxLength: 6 }),
    from: fc.nat(3),
  })
  .map((facts) => ({ ...facts, limits: LIMITS, progressKey: 'now', attempt: facts.runs.slice(facts.from) }));

test('no facts complete a task past a gate, spend past a budget, review unchecked work or outlast a stop', () => {
  const seen = new Set();
  fc.assert(
    fc.property(anyFacts, (facts) => {
      const { kind, ending } = nextStep(facts);
      const checked = facts.checks.every(({ result }) => result?.passed);
      seen.add(kind);
      if (facts.cancelled) expect(ending.status).toBe('cancelled');
      if (facts.stopRequest) expect(kind).toBe('end');
      if (kind === 'end') expect(ending.status).not.toBe('completed');
      if (kind === 'complete') expect([checked, facts.review.satisfied, facts.paperwork]).toEqual([true, true, []]);
      if (kind === 'review') expect(checked).toBe(true);
      if (facts.spent.seconds === 100 || facts.spent.tokens) expect(['author', 'review', 'wait']).not.toContain(kind);
    }),
    { numRuns: 5000 },
  );
  expect(seen.size).toBe(6);
});

const after = (outcomes, now) => {
  const runs = outcomes.map((outcome) => ({ kind: 'author', outcome, finished_ms: 0 }));
  const facts = { goal: 'run', limits: LIMITS, spent: { seconds: 0 }, paperwork: [], checks: [], review: {} };
  return nextStep({ ...facts, now, runs, attempt: runs });
};

test('a quota is waited out by the wall clock, and with no reset time backs off and never gives up', () => {
  expect(after([failure('quota', { resets_at: 500 })], 0)).toEqual({ kind: 'wait', until: 501_000, cause: 'quota' });
  expect(after([failure('quota', { resets_at: 500 })], 9e6)).toEqual({ kind: 'author' });
  const waits = [1, 2, 3, 50].map((times) => after(Array(times).fill(failure('quota')), 0).until);
  expect(waits).toEqual([5000, 10_000, 20_000, 3_600_000]);
});

test('a server error is retried six times, and not for ever', () => {
  expect(after(Array(6).fill(failure('transient')), 9e6)).toEqual({ kind: 'author' });
  expect(after(Array(7).fill(failure('transient')), 9e6).ending.detail).toBe('agent_failed');
});
