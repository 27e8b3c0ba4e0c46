import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { realAgent, VENDORS } from '../support/real-agents.ts';
import { scratch, startProcess, TASKGATE } from '../support/scratch.ts';
import { scriptedAgents, serve } from '../support/servers.ts';

const tool = (name: string, input: object) => ({ mcp: 'taskgate', tool: name, input });

/** The arguments that start a CLI for one prompt, with our server as its only one. */
function argumentsFor(vendor: string, http?: { url: string; token: string }) {
  const stdio = { command: process.execPath, args: [TASKGATE, 'mcp', '--tools', 'all'] };
  if (vendor === 'claude') {
    const taskgate = http
      ? { type: 'http', url: `${http.url}/mcp`, headers: { Authorization: `Bearer ${http.token}` } }
      : stdio;
    return ['-p', '--mcp-config', JSON.stringify({ mcpServers: { taskgate } }), '--allowedTools', 'mcp__taskgate'];
  }
  const server = http ? { url: `${http.url}/mcp`, bearer_token_env_var: 'SERVER_TOKEN' } : stdio;
  const settings = Object.entries({ ...server, required: true, default_tools_approval_mode: 'approve' });
  return [
    'exec',
    ...settings.flatMap(([key, value]) => ['-c', `mcp_servers.taskgate.${key}=${JSON.stringify(value)}`]),
    '-',
  ];
}

describeWith(['bubblewrap'], 'the real CLIs', () => {
  test.each(
    VENDORS.flatMap((vendor) => [
      [vendor, 'stdio'],
      [vendor, 'HTTP'],
    ]),
  )('%s starts a run over %s, and the run outlives it', async (vendor, transport) => {
    const box = scratch();
    const repo = box.repository('repo', scriptedAgents('hold', ''));
    repo.write({ hold: '', '.git/info/exclude': 'hold\n' });
    await repo.taskgate('trust');
    const server = transport === 'HTTP' ? await serve(repo) : undefined;
    const model = await realAgent(box, vendor, [
      tool('task_create', { title: 'Asked for by an agent', criteria: ['It is done'] }),
      tool('task_get', { task: 7 }),
      tool('run_start', { task: 1 }),
      tool('task_list', {}),
      { text: 'It is under way.' },
    ]);
    const { code, stdout, stderr } = await startProcess(join(box.bin, vendor), argumentsFor(vendor, server), {
      ...{ cwd: repo.dir, input: 'Start the work' },
      env: { ...box.env, SERVER_TOKEN: server?.token },
    }).done;

    expect(code, stdout + stderr).toBe(0);
    expect(model.shown(1)).toContain('tasks/001-asked-for-by-an-agent');
    expect(model.shown(2)).toContain('task_not_found');
    expect(await repo.json('wait', '1', '--timeout', '1ms')).toMatchObject({ run: 'running' });
    repo.sh('rm hold');
    expect(await repo.json('wait', '1')).toMatchObject({ status: 'completed' });
  });
});
