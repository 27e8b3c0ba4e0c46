import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readFrontmatter, writeFrontmatter } from '../../src/tasks/frontmatter.ts';
import { locate, parseTaskFile } from '../../src/tasks/task.ts';
import { backlog, times } from '../support/backlog.ts';

const read = (lines: string) => parseTaskFile(locate('/w', '012-x'), `---\n${lines}\n---\n# Heading\n`).task;

test.each([
  ['title: Fix: login', { title: 'Fix: login' }],
  ['title: Close #12 for good # why', { title: 'Close #12 for good' }],
  ['title: [WIP] login', { title: '[WIP] login' }],
  ['title: "Quoted" start', { title: '"Quoted" start' }],
  ["title: 'It''s: fine'", { title: "It's: fine" }],
  ['title: 010', { title: '010' }],
  ['title: *All* of it', { title: '*All* of it' }],
  ['title: >\n  Folded\n  text', { title: 'Folded text' }],
  ['title:', { title: 'Heading' }],
  ['title: 日本語 — каталог', { title: '日本語 — каталог' }],
  ['assignee: [@name]', { assignee: '@name' }],
  ['assignee: @name', { assignee: '@name' }],
  ['Status: In Progress', { status: 'in_progress', problems: [] }],
  ['priority: High.', { priority: 'high' }],
  ['status:done', { status: 'completed' }],
  ['id: "012"', { id: 12 }],
  ['Blocked By: #3, #4', { blocked_by: [3, 4] }],
  ['blocked_by: [#3, 010]', { blocked_by: [3, 10] }],
  ['blocked_by:\n- 003-old-name\n- "8"', { blocked_by: [3, 8] }],
  ['blocked_by:\n  - #3\n  - #4', { blocked_by: [3, 4] }],
  ['labels: ui, no', { labels: ['ui', 'no'] }],
  ['labels:\n\t- ui', { labels: ['ui'] }],
  ['checks: npm test', { checks: ['npm test'] }],
  ['checks: [true]', { checks: ['true'] }],
  ['due: 2027/1/5\npriority: P0', { due: '2027-01-05', priority: 'urgent' }],
  ['base: &a [x]\nlabels: *a', { labels: ['x'] }],
  [
    'due: 01/02/2027\nstatus: planned',
    { due: null, problems: [expect.stringMatching(/task.md:2: due should be a date/)] },
  ],
])('%j reads as its author meant', (lines, expected) => {
  expect(read(lines)).toMatchObject(expected);
});

const laughs = times(9, (level) => `a${level + 1}: &a${level + 1} [${times(9, () => `*a${level}`)}]`).join('\n');

test.each([
  [
    'a conflict',
    'id: 12\n<<<<<<< HEAD\nstatus: planned\n=======\nstatus: blocked\n>>>>>>> other',
    /task.md:3: a merge conflict/,
  ],
  ['two statuses', 'status: planned\nstatus: completed', /task.md:3: status is given twice/],
  ['an unclosed list', 'title: A\nlabels: [a, b', /task.md:3: .*not valid YAML/],
  ['a check that is no text', 'checks:\n  - echo a: b', /task.md:2: checks should be/],
  ['an edge that is no number', 'blocked_by: soon', /blocked_by should be/],
  ['deep nesting', `a: ${'['.repeat(5000)}`, /nested more than 32/],
  ['aliases that explode', `a0: &a0 [x]\n${laughs}`, /alias/],
  ['a huge frontmatter', `a: ${'x'.repeat(70_000)}`, /over 64 KiB/],
])('%s is refused, with its line', (_name, lines, message) => {
  expect(() => read(lines)).toThrow(message);
});

test('any text that we write is read back the same, by us and by a YAML parser, and opens no key', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'"\'\\#:[]{}-, \n&*a1') }));
  fc.assert(
    fc.property(text, fc.array(text), fc.constantFrom([], ['# forces the YAML parser']), (title, checks, lines) => {
      const written = writeFrontmatter({ lines, entries: [], body: 'Body' }, { title, checks });
      const back = readFrontmatter(written, 'task.md');
      expect(Object.fromEntries(back.entries.map(({ key, value }) => [key, value]))).toEqual({ title, checks });
      expect(parse(back.lines.join('\n'))).toEqual({ title, checks });
      expect(writeFrontmatter(back, { title, checks })).toBe(written);
    }),
    { numRuns: 500 },
  );
});

test('an edit of a file with a BOM and CRLF keeps its comments, unknown keys and body', async () => {
  const head = [
    '---',
    '# Ours',
    'Status: In Progress # for now',
    'labels:',
    '  # why',
    '  - a',
    'custom:',
    '  deep: [1, 2]',
    '---',
  ];
  const { call, setStatus, read } = backlog({
    'tasks/007-x/task.md': `\ufeff${[...head, '# T', '', 'Text  ', ''].join('\r\n')}`,
  });
  await setStatus(7, 'blocked');
  await call('task_update', { task: 7, labels: ['b'] });
  expect(read('tasks/007-x/task.md').replace(/stamp: .*\n/, '')).toBe(
    '---\n# Ours\nstatus: "blocked" # for now\nlabels: ["b"]\n# why\ncustom:\n  deep: [1, 2]\n---\n# T\n\nText  \n',
  );
});

test('conflict markers count in the body too, unless they are quoted as code', () => {
  const conflict = '<<<<<<< ours\n=======\n>>>>>>> theirs\n';
  const parse = (body) => parseTaskFile(locate('/w', '012-x'), `# Title\n${body}`).task;
  expect(() => parse(conflict)).toThrow('task.md:2: a merge conflict');
  expect(parse(`~~~\n${conflict}~~~\n${'<<<<<<< alone\n'.repeat(50_000)}`).title).toBe('Title');
});
