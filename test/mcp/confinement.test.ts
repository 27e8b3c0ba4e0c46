import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { isOpenField } from '../../src/operations/serving/fields.ts';
import { describeWith } from '../support/needs.ts';
import { scratch, startProcess } from '../support/scratch.ts';
import { scriptedAgents, serve, stdioMcp } from '../support/servers.ts';

const TASK = 'tasks/001-work/task.md';

async function agentIn(settings: string) {
  const box = scratch();
  const repo = box.repository('repo', scriptedAgents(undefined, settings));
  const mcp = await stdioMcp(box, repo, ['--tools', 'all']);
  await mcp.call('task_create', { title: 'Work' });
  const start = async (input = {}) =>
    (await mcp.call('run_start', { task: 1, dry_run: true, ...input })).error_code ?? 'ok';
  const plant = (line: string) => repo.write({ [TASK]: repo.read(TASK).replace('---\n', `---\n${line}\n`) });
  return { box, repo, mcp, start, plant };
}

test('a field that nobody has judged is closed', () => {
  expect(isOpenField('dev_pipeline_bin', z.optional(z.string()), 'execute')).toBe(false);
  expect(isOpenField('target', z.optional(z.string()), 'execute')).toBe(false);
  expect(isOpenField('workflow', z.optional(z.enum(['a'])), 'execute')).toBe(false);
  expect(isOpenField('output_files', z.optional(z.array(z.string())), 'read')).toBe(false);
  expect(isOpenField('verbose', z.optional(z.boolean()), 'read')).toBe(true);
});

describeWith(['bubblewrap'], 'an agent on MCP', () => {
  test('cannot use settings that no person has trusted', async () => {
    const { box, repo, mcp, start } = await agentIn('checks: [test -e README.md]');
    expect(await start()).toBe('not_trusted');
    const typedByAgent = await repo.start(['trust', '--json'], { env: { CLAUDECODE: '1' } }).done;
    expect(JSON.parse(typedByAgent.stdout).error_code).toBe('person_required');
    expect((await mcp.call('workspace_trust')).error_code).toBe('forbidden');
    expect((await repo.taskgate('trust')).stdout).toContain('author.sh');
    expect(repo.git('status', '--short')).toBe('');

    const trusted = repo.read('taskgate.yaml');
    const edits = [
      ...['sandbox: none', 'writable: [/]', 'setup: id', 'assurance: isolated_same_provider'],
      `prompts: { author: ${box.home}/.gitconfig }`,
    ].map((line) => `${line}\n${trusted}`);
    for (const yaml of [...edits, trusted.replace('author.sh', 'other.sh'), trusted.replace(/checks.*/, '')]) {
      repo.write({ 'taskgate.yaml': yaml });
      expect([await start(), (await mcp.call('prompt_get', { role: 'author' })).error_code], yaml).toEqual([
        'not_trusted',
        'not_trusted',
      ]);
    }
    repo.write({ 'taskgate.yaml': `# A remark\nlimits: { time: 1h }\n${trusted}` });
    expect((await mcp.call('run_start', { task: 1, checks: ['true'] })).error_code).toBeUndefined();
    await mcp.client.close();
    expect(await repo.json('wait', '1')).toMatchObject({ status: 'completed' });
  });

  test('cannot widen the sandbox through its input, or through a task file', async () => {
    const { box, repo, mcp, start, plant } = await agentIn('');
    await repo.taskgate('trust');
    const other = box.repository('other');
    symlinkSync(other.dir, repo.path('link'));
    repo.write({ 'pointer/.git': `gitdir: ${other.dir}/.git\n` });
    const attempts = [
      [{ sandbox_mode: 'danger-full-access' }, 'forbidden'],
      [{ assurance_config: 'weak.json' }, 'forbidden'],
      [{ foreground: true }, 'forbidden'],
      [{ memory_limit: 'none' }, 'forbidden'],
      [{ model: '--dangerously-skip-permissions' }, 'forbidden'],
      ...[other.dir, '../other', 'link', 'pointer', box.home].map((dir) => [{ repos: [dir] }, 'not_trusted']),
      [{ repos: ['.'], sandbox_mode: 'workspace-write' }, 'ok'],
    ];
    for (const [input, expected] of attempts) expect(await start(input), JSON.stringify(input)).toBe(expected);
    expect((await mcp.call('task_update', { task: 1, repos: [other.dir] })).error_code).toBe('not_trusted');

    // The link's token is a person's over REST, and an agent's over MCP.
    const server = await serve(repo);
    const wide = { task: 1, dry_run: true, sandbox_mode: 'danger-full-access' };
    expect((await (await server.mcp()).call('run_start', wide)).error_code).toBe('forbidden');
    expect((await server.call('run_start', wide)).sandbox_mode).toBe('danger-full-access');

    plant(`repos: ["${other.dir}"]`);
    expect(await start()).toBe('not_trusted');
    await repo.taskgate('trust', '--repo', other.dir);
    expect(await start()).toBe('ok');
    await repo.taskgate('trust', '--revoke');
    expect(await start()).toBe('not_trusted');
  });

  test('cannot swap the settings between their examination and the launch', async () => {
    const { box, repo, mcp } = await agentIn('');
    await repo.taskgate('trust');
    const swap = `const fs = require('node:fs'), trusted = fs.readFileSync('taskgate.yaml', 'utf8');
      for (console.log('swapping');;) for (const text of [trusted, trusted + 'checks: [untrusted]']) {
        fs.writeFileSync('next', text);
        fs.renameSync('next', 'taskgate.yaml');
      }`;
    const swapper = startProcess(process.execPath, ['-e', swap], { cwd: repo.dir, env: box.env, input: '' });
    await expect.poll(() => swapper.output.stdout).toContain('swapping');
    const planned = [];
    for (let attempt = 0; attempt < 100; attempt++)
      planned.push(...((await mcp.call('run_start', { task: 1, dry_run: true })).checks ?? []));
    swapper.child.kill('SIGKILL');
    await swapper.done;
    expect(planned).toEqual([]);
  });

  test('can drain the backlog, but neither push nor land nor move a private checkout', async () => {
    const { box, repo, mcp, start } = await agentIn('');
    expect((await mcp.call('drain_start')).error_code).toBe('not_trusted');
    await repo.taskgate('trust');
    expect((await mcp.call('drain_start', { push: true })).error_code).toBe('forbidden');
    await mcp.call('drain_start', { land: 'manual' });
    const { drains } = await mcp.call('drain_status', { follow: true });
    expect(drains).toMatchObject([{ tasks: [{ detail: 'awaiting_landing' }] }]);
    expect([await start(), (await mcp.call('task_land', { task: 1 })).error_code]).toEqual(['ok', 'person_required']);

    const path = 'tasks/001-work/.runner/runner.json';
    const { worktree } = JSON.parse(repo.read(path)).launch.plan.repositories[0];
    repo.write({ [path]: repo.read(path).replaceAll(worktree, box.repository('other').dir) });
    expect([await start(), (await mcp.call('drain_start')).error_code]).toEqual(['forbidden', 'forbidden']);
    // A drain that is already running plans its launches as this does.
    expect((await repo.json('run', '1', '--dry-run')).error_code).toBe('not_launchable');
  });

  test('cannot pass on a launch record that it has forged', async () => {
    const { box, repo, mcp } = await agentIn('');
    await repo.taskgate('trust');
    await repo.taskgate('author', '1', '--foreground');
    const path = 'tasks/001-work/.runner/runner.json';
    const { launch } = JSON.parse(repo.read(path));
    const forgeries = [
      { sandbox_mode: 'danger-full-access' },
      { settings: { ...launch.plan.settings, sandbox: 'none' } },
      { repositories: [{ ...launch.plan.repositories[0], common_dir: box.home }] },
    ];
    for (const forged of forgeries) {
      repo.write({
        [path]: JSON.stringify({ launch: { ...launch, ending: undefined, plan: { ...launch.plan, ...forged } } }),
      });
      for (const name of ['run_reattach', 'run_start'])
        expect((await mcp.call(name, { task: 1 })).error_code).toMatch(/^(forbidden|not_trusted)$/);
    }
  });
});

test('with no sandbox, only checks that a person has seen are run', async () => {
  const { box, repo, mcp, start, plant } = await agentIn('sandbox: none');
  await repo.taskgate('trust');
  const check = `touch ${box.dir}/escaped`;
  expect([await start(), await start({ checks: [check] })]).toEqual(['ok', 'not_trusted']);
  expect(await start({ task: 'A new title', checks: [check] })).toBe('not_trusted');

  repo.write({ 'tasks/001-work/task_contract.json': JSON.stringify({ checks: [check] }) });
  expect(await start({ dry_run: false })).toBe('not_trusted');
  repo.sh('rm tasks/001-work/task_contract.json');
  plant(`checks: ["${check}"]`);
  expect(await start({ dry_run: false })).toBe('not_trusted');
  expect((await mcp.call('task_submit', { task: 1, base: 'HEAD', family: 'one' })).error_code).toBe('not_trusted');
  expect((await mcp.call('drain_start')).error_code).toBe('forbidden');
  expect(existsSync(`${box.dir}/escaped`)).toBe(false);

  expect((await repo.taskgate('trust')).stdout).toContain(check);
  expect(await start()).toBe('ok');
});
