import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asBullets, asSectionText, criteriaOf, sectionText, withSection } from '../../src/tasks/sections.ts';

test('criteria are read in any case, with continuation lines, and without checkboxes or fenced code', () => {
  const body =
    '```\n## Acceptance Criteria\n- quoted\n```\n## acceptance criteria:\n- [x] one\n  goes on\n```\n- code\n```\n  * two\n1. three\n## Next\n- no';
  expect(criteriaOf(body)).toEqual(['one goes on', 'two', 'three']);
});

test.each([
  ['## Acceptance Criteria\nIt loads\nquickly.', ['It loads quickly.']],
  ['## Acceptance Criteria\n- none', []],
  ['## Acceptance Criteria\n- one\n\x1b[31m- two\x1b[0m', ['one', 'two']],
  ['## Summary\nText\n### Acceptance criteria\n- one\n- two\n### Notes\n- no', ['one', 'two']],
  ['**Acceptance criteria:**\n\n- one\n\n**Out of scope**\n- no', ['one']],
  ['Acceptance criteria\n-----\n- one\n\nNotes\n=====\n- no', ['one']],
  ['Acceptance criteria:\n1. one\nNotes:\n- no', ['one']],
  ['Acceptance criteria:\n\nAll of these must hold:\n- one\nNotes:\n- no', ['one']],
  ['### Acceptance criteria\n#### API\n- one\n\nIn the browser:\n- two\n### Notes\n- no', ['one', 'two']],
  [asSectionText('Text\n## Acceptance criteria\n- one\n## Notes\n- no'), ['one']],
  ['# Acceptance criteria\n\n## Summary\n- no', []],
  ['### Acceptance criteria\n- old\n## Acceptance Criteria\n- new', ['new']],
  ['```\n## Acceptance Criteria\n- after a stray fence', ['after a stray fence']],
])('%j gives its criteria', (body, criteria) => {
  expect(criteriaOf(body)).toEqual(criteria);
});

test("a user's summary can neither add a criterion nor hide one", () => {
  const line = fc.constantFrom(
    '## Acceptance Criteria',
    '# Title',
    '- smuggled',
    '```',
    '````',
    '~~~',
    '  ```js',
    'text',
    '',
  );
  fc.assert(
    fc.property(fc.array(line), fc.array(line), fc.constantFrom('\n', '\r', '\r\n'), (first, second, end) => {
      const summary = asSectionText(first.join(end));
      const body = `## Summary\n${summary}\n\n## Acceptance Criteria\n${asBullets(['real'])}\n\n## More\n${asSectionText(second.join(end))}`;
      expect(criteriaOf(body)).toEqual(['real']);
      expect(sectionText(body, 'Summary')).toBe(summary);
      expect(criteriaOf(withSection(body, 'Summary', 'New'))).toEqual(['real']);
    }),
    { numRuns: 500 },
  );
});
