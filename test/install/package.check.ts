import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, type Scratch, scratch, startProcess } from '../support/scratch.ts';
import { scripted } from '../support/scripted.ts';

const NAMES = Object.keys(JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8')).bin);

const CONSUMER = `import { type OutputOf, taskgate, TaskgateError } from 'taskgate';
const { task_create, task_get, run_start } = taskgate({ root: process.argv[2], cwd: process.argv[2] });
const made: OutputOf<'task_create'> = await task_create({ title: 'From a program' });
const run = await run_start({ task: made.id });
// @ts-expect-error a title is required
const refused = await task_create({}).catch((error) => error instanceof TaskgateError && error.code);
console.log(JSON.stringify(['status' in run && run.status, (await task_get({ task: made.id })).title, refused]));
`;

/** npm alone gets this machine's environment, which names its registry. Nothing that it installs is run with that. */
function npm(cwd: string, ...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name) || /registry|cafile/.test(name)),
  );
  return execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** The working tree as a repository of its own, so that building it leaves this checkout's dist/ alone. */
function copyOfProject(area: Scratch) {
  const source = area.folder('source');
  const files = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: PROJECT,
    encoding: 'utf8',
  });
  for (const file of files.split('\0').filter((name) => name && existsSync(join(PROJECT, name)))) {
    cpSync(join(PROJECT, file), source.path(file), { recursive: true, verbatimSymlinks: true });
  }
  source.sh('git init -q && git add -A && git commit -qm Copy');
  return source;
}

const SOURCES = {
  'npm pack'(area: Scratch) {
    const source = copyOfProject(area);
    symlinkSync(join(PROJECT, 'node_modules'), source.path('node_modules'));
    return source.path(npm(source.dir, 'pack', '--silent').trim().split('\n').at(-1));
  },
  'a git URL': (area: Scratch) => `git+file://${copyOfProject(area).dir}`,
};

test.for(Object.keys(SOURCES))('installed from %s, everything works from an empty folder', async (source) => {
  const area = scratch();
  const app = area.folder('app', { 'package.json': '{"type": "module"}', 'main.ts': CONSUMER });
  npm(app.dir, 'install', SOURCES[source](area));
  const repo = scripted({
    area,
    author: 'mark author-$TASKGATE_TASK; [ $TASKGATE_TASK != 3 ] || await go; echo $TASKGATE_TASK > work.txt',
  });
  const env = { ...area.env, TMPDIR: area.folder('tmp').dir };
  const start = (name: string, ...args: string[]) =>
    startProcess(app.path('node_modules/.bin', name), args, { cwd: repo.dir, env, input: undefined });

  expect((await start('taskgate', 'demo').done).stdout).toContain('4 landed');
  expect((await start('taskgate', 'run', 'A real run').done).stdout).toContain('Task 1 completed');
  for (const name of NAMES) expect(JSON.parse((await start(name, 'phases', '1').done).stdout).phase).toBe('completed');

  execFileSync(
    process.execPath,
    [
      join(PROJECT, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'main.ts',
    ],
    { cwd: app.dir, stdio: 'inherit' },
  );
  expect(JSON.parse(app.sh(`node main.js "${repo.dir}"`))).toEqual(['completed', 'From a program', 'validation_error']);

  const { Client } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: app.path('node_modules/.bin/taskgate'), args: ['mcp'], cwd: repo.dir, env }),
  );
  expect(JSON.stringify(await client.callTool({ name: 'task_list', arguments: {} }))).toContain('A real run');
  await client.close();

  const server = start('taskgate', 'serve', '--port', '0');
  await expect.poll(() => server.output.stdout).toContain('?token=');
  const link = new URL(server.output.stdout.match(/http\S+/)[0]);
  const headers = { authorization: `Bearer ${link.searchParams.get('token')}` };
  expect(await (await fetch(new URL('/api/v1/tasks', link), { headers })).text()).toContain('A real run');
  const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(link)).text())[1];
  expect((await fetch(new URL(script, link))).headers.get('content-type')).toContain('javascript');

  // An upgrade replaces the package's files under a watcher that is running.
  await start('taskgate', 'run', 'Across an upgrade', '--detach').done;
  await repo.reached('author-3');
  renameSync(app.path('node_modules'), app.path('replaced'));
  repo.signal('go');
  expect((await repo.taskgate('wait', '3')).code).toBe(0);
});
