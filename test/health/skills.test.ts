import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callOperation } from '../../src/operations/table.ts';
import { realAgent, VENDORS } from '../support/real-agents.ts';
import { PROJECT, scratch, startProcess, TASKGATE } from '../support/scratch.ts';
import { scripted } from '../support/scripted.ts';

const SKILLS = readdirSync(join(PROJECT, 'skills'));
const PLAN = JSON.stringify({
  subtasks: [{ key: 'a', title: 'Part', summary: 'Do it.', criteria: ['Done'], after: [] }],
});
const WORK = 'echo "task $TASKGATE_TASK" >> work.txt && git add -A && git commit -qm Work';

test.each(SKILLS)('every command that the skill %s shows works', async (name) => {
  const repo = scripted({ author: `if [ $TASKGATE_ROLE = planner ]; then echo '${PLAN}'; else ${WORK}; fi` });
  const call = (name, input = {}) => callOperation(name, input, { cwd: repo.dir, env: {}, actor: 'tester' });
  symlinkSync(TASKGATE, join(repo.area.bin, 'taskgate'));
  await call('workspace_init');
  repo.sh('git add -A && git commit -qm Attach && git remote add origin ../remote.git');
  if (name !== 'task-creator') for (const title of ['Fill the cart', 'Pay']) await call('task_create', { title });

  const blocks = [...repo.read(`.agents/skills/${name}/SKILL.md`).matchAll(/^```sh\n(.*?)^```/gms)];
  const script = blocks.map(([, lines]) => lines.replace(/^# Make the change.*/m, WORK)).join('');
  expect(script).toMatch(/^taskgate /m);
  const { code, stderr } = await startProcess('sh', ['-exc', script], { cwd: repo.dir, env: repo.area.env, input: '' })
    .done;
  expect(code, stderr).toBe(0);
});

test.each(VENDORS)('the real %s is given the rules once, every skill, and the MCP server', async (vendor) => {
  const box = scratch();
  const repo = box.repository('repo', { 'AGENTS.md': 'Our own rule.\n' });
  symlinkSync(TASKGATE, join(box.bin, 'taskgate'));
  await repo.taskgate('init');
  // Each asks its user, once, before it starts a project's server.
  const trust = {
    codex: `projects."${repo.dir}".trust_level = "trusted"`,
    claude: { enableAllProjectMcpServers: true },
  };
  const model = await realAgent(box, vendor, [{ text: 'Done.' }], trust[vendor]);
  const args = { codex: ['exec', '-c', 'mcp_servers.taskgate.required=true', '-'], claude: ['-p'] };
  const { code, stderr } = await startProcess(join(box.bin, vendor), args[vendor], {
    cwd: repo.dir,
    env: box.env,
    input: 'Hello',
  }).done;
  expect(code, stderr).toBe(0);

  const shown = model.shown(0);
  expect(shown.match(/Our own rule|report yourself blocked/g)).toEqual(['Our own rule', 'report yourself blocked']);
  expect(SKILLS.filter((name) => !shown.includes(`- ${name}: `))).toEqual([]);
  expect(shown).toContain('mcp__taskgate');
});
