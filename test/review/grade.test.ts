import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepFindingIds } from '../../src/review/finding-ids.ts';
import { gradeAnswer } from '../../src/review/grade.ts';

const IDS = ['c1', 'c2'];
const confirms = (evidence) => evidence.startsWith('real');
const criterion = (id) =>
  fc.record({
    id: fc.constant(id),
    status: fc.constantFrom('PASS', 'PASS', 'PASS', 'FAIL', 'NOT_VERIFIED'),
    evidence: fc.constantFrom('real', 'real', 'made up'),
  });
const finding = fc.record({
  id: fc.constantFrom('f1', 'f2', 'f3'),
  severity: fc.constantFrom('minor', 'blocking'),
  file: fc.constantFrom('real.ts', 'other.ts', null),
  line: fc.constant(1),
  summary: fc.constantFrom('Rounds twice', 'Leaks', 'Too slow'),
});
const answer = fc.record({
  verdict: fc.constantFrom('approved', 'rework'),
  criteria: fc
    .constantFrom(IDS, IDS, IDS, ['c2', 'c1'], ['c1'], ['c1', 'c1'], [...IDS, 'c3'])
    .chain((ids) => fc.tuple(...ids.map(criterion))),
  findings: fc.array(finding, { maxLength: 2 }),
});

test('an answer approves exactly when it says so, grounds every criterion and finds nothing blocking', () => {
  const seen = new Set();
  fc.assert(
    fc.property(answer, (given) => {
      const { decision } = gradeAnswer(given, IDS, confirms);
      const passed = given.criteria.filter(({ status, evidence }) => status === 'PASS' && confirms(evidence));
      const isClean =
        given.criteria.length === 2 &&
        IDS.every((id) => passed.some((criterion) => criterion.id === id)) &&
        given.findings.every(({ severity }) => severity === 'minor');
      expect(decision === 'approved').toBe(isClean && given.verdict === 'approved');
      // Minor findings alone never force rework.
      if (isClean) expect(decision).not.toBe('rework');
      seen.add(decision);
    }),
    { numRuns: 3000 },
  );
  expect(seen.size).toBe(3);
});

test('no other value is taken for a verdict', () => {
  fc.assert(
    fc.property(fc.anything(), (value) => void expect(gradeAnswer(value, IDS, () => true)).toHaveProperty('problem')),
  );
});

test('a restated finding keeps its id however the reviewer renumbers, and no two share one', () => {
  const round = fc.uniqueArray(finding, { selector: ({ file, summary }) => file + summary, maxLength: 4 });
  fc.assert(
    fc.property(round, round, (first, second) => {
      const earlier = keepFindingIds(first, []);
      const later = keepFindingIds(second, earlier);
      expect(new Set(later.map(({ id }) => id)).size).toBe(later.length);
      for (const { id, file, summary } of later) {
        expect(id).toBe(earlier.find((old) => old.file === file && old.summary === summary)?.id ?? id);
      }
    }),
    { numRuns: 500 },
  );
});
