import { lstatSync, statSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { callOperation } from '../../src/operations/table.ts';
import { scratch } from '../support/scratch.ts';

function project(files?: Record<string, string | Buffer>) {
  const box = scratch();
  const repo = box.repository('repo', files);
  const init = (input = {}) => callOperation('workspace_init', input, { cwd: repo.dir, env: box.env, actor: 'tester' });
  return { ...repo, box, init, everything: () => repo.sh("find . -printf '%p %s %T@ %m\\n' | sort") };
}

test('git shows only what is meant to be committed, and a second run changes nothing', async () => {
  const repo = project();
  await repo.init();
  const before = repo.everything();
  expect(await repo.init()).toMatchObject({ created: [], updated: [], skipped: [] });
  expect(repo.everything()).toBe(before);

  await repo.taskgate('add', 'A task');
  repo.write({
    'tasks/USER_PREFERENCES.md': 'Mine',
    'data/local-projects.md': 'Mine',
    '.state/private-history-markers': 'Mine',
  });
  const shown = repo
    .git('status', '--porcelain', '-uall')
    .split('\n')
    .map((line) => line.slice(3));
  expect(shown.filter((path) => path.includes('/skills/'))).toHaveLength(16);
  expect(shown.filter((path) => !path.includes('/skills/'))).toEqual([
    ...['.codex/config.toml', '.cursor/mcp.json', '.cursor/rules/taskgate.mdc', '.gitignore', '.mcp.json', 'AGENTS.md'],
    ...['CLAUDE.md', 'data/local-projects.example.md', 'taskgate.yaml', 'tasks/USER_PREFERENCES.example.md'],
  ]);
});

test('existing files keep every byte, their mode and their other servers', async () => {
  const files = {
    'AGENTS.md': '\ufeff# Ours\r\nUse tabs.',
    'CLAUDE.md': 'Not an import: `@AGENTS.md`\n',
    '.gitignore': 'dist\n.state/',
    '.codex/config.toml': '# Mine\nmodel = "m"\n[mcp_servers.db]\ncommand = "db" # why',
    '.claude/skills/backlog/SKILL.md': 'My own skill',
    'taskgate.yaml': 'author: claude\n',
  };
  const mine = { mcpServers: { taskgate: { command: 'npx' } } };
  const repo = project({
    ...files,
    '.mcp.json': '{\n\t"x": 1,\n\t"mcpServers": {"db": {}}}',
    '.cursor/mcp.json': JSON.stringify(mine),
  });
  repo.sh('chmod 600 .mcp.json');
  const { skipped, notices } = await repo.init();
  expect(skipped).toEqual([]);
  expect(notices[0]).toContain('.claude/skills/backlog differs');
  for (const [path, text] of Object.entries(files)) expect(repo.read(path).slice(0, text.length)).toBe(text);

  expect(repo.read('AGENTS.md')).toMatch(/tabs\.\r\n\r\n<!-- begin.*report yourself blocked/s);
  expect(repo.read('AGENTS.md')).not.toMatch(/[^\r]\n/);
  expect(repo.read('CLAUDE.md')).toMatch(/^@AGENTS.md$/m);
  expect(repo.read('.gitignore').match(/\.state/g)).toHaveLength(1);
  const taskgate = { command: 'taskgate', args: ['mcp'] };
  expect(parse(repo.read('.codex/config.toml'))).toEqual({
    model: 'm',
    mcp_servers: { db: { command: 'db' }, taskgate },
  });
  expect(repo.read('.mcp.json')).toBe(`${JSON.stringify({ x: 1, mcpServers: { db: {}, taskgate } }, null, '\t')}\n`);
  expect(statSync(repo.path('.mcp.json')).mode & 0o777).toBe(0o600);
  expect(repo.read('.cursor/mcp.json')).toBe(JSON.stringify(mine));
  expect(await repo.init()).toMatchObject({ created: [], updated: [] });
});

test('a file that cannot be changed safely is named and left alone, and the rest is done', async () => {
  const files = {
    '.mcp.json': '{ // mine\n}',
    '.codex/config.toml': 'mcp_servers = { db = { command = "db" } }\n',
    'AGENTS.md': 'Mine\n<!-- end taskgate -->\n',
  };
  const repo = project(files);
  repo.sh('echo outside > ../outside.md && ln -s ../outside.md CLAUDE.md');
  const { code, stderr } = await repo.taskgate('init');
  expect(stderr.match(/(?<=ERROR: )\S+/g)).toEqual(['AGENTS.md', 'CLAUDE.md', '.mcp.json', '.codex/config.toml']);
  expect(code).toBe(1);
  for (const [path, text] of Object.entries(files)) expect(repo.read(path)).toBe(text);
  expect(repo.read('../outside.md')).toBe('outside\n');
  expect(repo.read('.claude/skills/task-runner/SKILL.md')).toContain('name: task-runner');
});

test('a CLAUDE.md that is a link to AGENTS.md stays one, and does not import itself', async () => {
  const repo = project({ 'AGENTS.md': 'Ours\n' });
  repo.sh('ln -s AGENTS.md CLAUDE.md');
  await repo.init();
  expect(lstatSync(repo.path('CLAUDE.md')).isSymbolicLink()).toBe(true);
  expect(repo.read('CLAUDE.md')).toMatch(/^Ours\n\n<!-- begin.*end taskgate -->\n$/s);
});

test('--hooks outside a repository is refused before anything is written', async () => {
  const repo = project();
  await expect(repo.init({ dir: '../plain', hooks: true })).rejects.toMatchObject({ code: 'repository_not_found' });
  expect(repo.sh('ls ..')).not.toContain('plain');
});
