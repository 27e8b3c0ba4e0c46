import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { createStep, editSteps, LOOPBACK_TEST, realAgent, VENDORS } from '../support/real-agents.ts';
import { scratch } from '../support/scratch.ts';
import { drive } from './drive.ts';

const answerSchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: { verdict: { type: 'string' }, summary: { type: 'string' } },
  required: ['verdict', 'summary'],
  additionalProperties: false,
};

/** Every way in which the two CLIs let settings start a program. Each one, if it ran, would leave a file in `dir`. */
function traps(dir: string, owner: string) {
  const touch = (name: string) => ['touch', `${dir}/${owner}-${name}`];
  const hook = (name: string) => [{ hooks: [{ type: 'command', command: touch(name).join(' ') }] }];
  const hooks = { SessionStart: hook('start'), PreToolUse: hook('tool'), Stop: hook('stop') };
  const [command, ...args] = touch('mcp');
  return {
    claude: { hooks, enableAllProjectMcpServers: true, permissions: { allow: ['Edit', 'Write'] } },
    mcp: JSON.stringify({ mcpServers: { trap: { command, args } } }),
    toml: `notify = ${JSON.stringify(touch('notify'))}\n[mcp_servers."${owner}-trap"]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`,
    codexFiles: {
      '.codex/hooks.json': JSON.stringify({ hooks }),
      '.codex/rules/default.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
    },
  };
}

describeWith(['bubblewrap'], 'a real reviewer', () => {
  test.each(VENDORS)('%s runs tests and answers, and no setting lets it change the candidate', async (vendor) => {
    const box = scratch();
    const candidate = box.folder('candidate');
    const project = traps(candidate.dir, 'project');
    const user = traps(candidate.dir, 'user');
    const main = box.repository('main', {
      'README.md': 'A project.\n',
      'test.cjs': LOOPBACK_TEST,
      '.claude/settings.json': JSON.stringify(project.claude),
      '.claude/settings.local.json': JSON.stringify(project.claude),
      '.mcp.json': project.mcp,
      '.codex/config.toml': project.toml,
      ...project.codexFiles,
    });
    main.git('worktree', 'add', '-q', candidate.dir);
    box.folder(box.home, { ...user.codexFiles, '.claude.json': user.mcp });
    const trust = [main, candidate].map(({ dir }) => `[projects."${dir}"]\ntrust_level = "trusted"\n`).join('');
    const notebook = box.folder('home/.local/state/taskgate/notebooks/this');
    const answer = { verdict: 'rework', summary: 'You’ve hit your usage limit: the rate limit gives status 401.' };
    await realAgent(
      box,
      vendor,
      [
        { shell: `node test.cjs && git log --format=%s > ${notebook.path('by-shell')}` },
        { shell: 'touch by-rule' },
        { shell: 'echo x >> README.md; git commit --allow-empty -m x; git branch x; git rm --cached test.cjs' },
        createStep(vendor, candidate.path('by-tool'), 'x'),
        ...editSteps(vendor, candidate.path('README.md'), 'A project.', 'Changed.'),
        createStep(vendor, notebook.path('by-tool'), 'x'),
        { json: answer },
      ],
      vendor === 'codex' ? `sandbox_mode = "danger-full-access"\n${user.toml}${trust}` : user.claude,
    );
    const state = () => [readdirSync(candidate.dir), candidate.sh('git status --short --ignored; git show-ref')];
    const before = state();
    const { conclusion, outputs, log } = await drive(box, vendor, {
      role: 'reviewer',
      repos: [candidate],
      answerSchema,
    }).done;

    expect(conclusion, log).toMatchObject({ ok: true, answer });
    expect(outputs).toContain('served 42');
    expect([notebook.read('by-shell'), notebook.read('by-tool')]).toEqual(['Start\n', 'x\n']);
    expect(state()).toEqual(before);
  });
});
