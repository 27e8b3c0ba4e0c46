import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { commandGroups } from '../src/cli/commands/index.ts';
import { readSettings } from '../src/workspace/settings.ts';
import { describeWith } from './support/needs.ts';
import { realAgent } from './support/real-agents.ts';
import { PROJECT, scratch, startProcess, TASKGATE } from './support/scratch.ts';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'AGENTS.md',
  ...readdirSync(join(PROJECT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page: string) => readFileSync(join(PROJECT, page), 'utf8');
const blocks = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);
const COMMANDS = [...new Set(commandGroups.flatMap(({ commands }) => Object.keys(commands)))];

describeWith(['bubblewrap'], 'the manual, typed as it stands, with the real CLIs', () => {
  test.each(['README.md', 'docs/getting-started.md'])('%s', async (page) => {
    const box = scratch();
    const files = {
      'README.md': 'A project.\n',
      'package.json': '{"scripts": {"test": "true"}}\n',
      '.npmrc': 'package-lock=false\naudit=false\nupdate-notifier=false\n',
    };
    const repo = box.repository('repo', files);
    box.folder(box.bin, { taskgate: `#!/bin/sh\nexec node "${TASKGATE}" "$@"\n` });
    const work = { shell: 'echo done > "task-$TASKGATE_TASK.txt" && git add -A && git commit -qm Work' };
    const approval = {
      verdict: 'approved',
      criteria: [{ id: 'c1', status: 'PASS', evidence: 'README.md:1' }],
      findings: [],
    };
    const reply = (request) => {
      const shown = JSON.stringify(request);
      if (shown.includes('You are the independent reviewer')) return { json: approval };
      return /"(function_call_output|tool_result)"/.test(shown) ? { text: 'Done.' } : work;
    };
    for (const vendor of ['codex', 'claude'] as const) await realAgent(box, vendor, [{ reply, repeat: true }]);

    const script = blocks(page, 'sh').join('');
    const { code, stdout, stderr } = await startProcess('/bin/sh', ['-exc', script], {
      cwd: repo.dir,
      env: box.env,
      input: undefined,
    }).done;
    expect(code, stdout + stderr).toBe(0);
    expect((await repo.json('list')).map(({ status }) => status)).toEqual(
      Array(1 + script.match(/taskgate add/g).length).fill('completed'),
    );
  });
});

test('every command that a page shows exists, with every flag that it is shown with', async () => {
  const folder = scratch().folder('anywhere');
  const shown = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?:^(?:\$ )?|`)taskgate ([a-z][\w-]*(?: [a-z][\w-]*)?)([^`#|\n]*)/gm)].map(
      ([, words, rest]) => ({ page, words, rest }),
    ),
  );
  const helps = new Map();
  for (const { page, words, rest } of shown) {
    const name = COMMANDS.includes(words) ? words : words.split(' ')[0];
    if (!helps.has(name)) helps.set(name, (await folder.taskgate(...name.split(' '), '--help')).stdout);
    expect(helps.get(name), `${page}: taskgate ${words}`).not.toContain('Usage: taskgate [options]');
    for (const flag of rest.replace(/"[^"]*"|'[^']*'/g, '').match(/(?<= )--[a-z][\w-]*/g) ?? []) {
      expect(helps.get(name), `${page}: taskgate ${words}${rest}`).toMatch(new RegExp(`${flag}[ ,\n]`));
    }
  }
});

test('the list of commands leaves none out', () => {
  const listed = read('docs/commands.md');
  expect(COMMANDS.filter((name) => !new RegExp(`\`${name.split(' ')[0]}[ \`]`).test(listed))).toEqual([]);
});

test('every link leads somewhere', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((target) => !existsSync(join(PROJECT, target)))).toEqual([]);
});

test('the page of settings shows a file that is valid, and names every key', () => {
  const root = scratch().folder('workspace', { 'taskgate.yaml': blocks('docs/settings.md', 'yaml')[0] }).dir;
  const { limits, ...settings } = readSettings({ root });
  expect(
    [...Object.keys(settings), ...Object.keys(limits)].filter(
      (key) => !read('docs/settings.md').includes(`| \`${key}\``),
    ),
  ).toEqual([]);
});
