import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProblem } from '../../sandbox/confine.ts';
import type { Agent, AgentRequest, Invocation } from '../agent.ts';
import { cleanUp, flag, makeTemp, notInstalled, prepare, withTemp } from '../launch.ts';
import { claudeReader } from './reader.ts';
import { editRules, userSettings } from './settings.ts';
import { confinedShell } from './shell.ts';

const TOOLS = ['Bash', 'Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch'];

/** Despite any rule, it asks about commands that name such files as `.vscode/`. The sandbox decides those too. */
const APPROVAL = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
const APPROVE_COMMANDS = {
  PermissionRequest: [{ matcher: 'Bash', hooks: [{ type: 'command', command: `echo '${JSON.stringify(APPROVAL)}'` }] }],
};

/**
 * Claude Code's commands run in our sandbox, and its file tools under rules made from the same confinement. Its own
 * sandbox is off: that one puts placeholder files in the repository, which break `git add -A`, and cuts off loopback.
 */
export const claude: Agent = {
  name: 'claude',
  kind: 'claude',
  family: 'Claude',
  canReview: true,
  loginCommand: 'claude auth login',
  missing: () => notInstalled('claude', 'npm install -g @anthropic-ai/claude-code'),
  sandboxProblem: startProblem,
  invocation,
  reader: claudeReader,
  cleanUp,
};

function invocation(request: AgentRequest): Invocation {
  const { repositories, answerSchema, runDir } = request;
  const user = userSettings(request.env);
  const temp = makeTemp(request);
  const { cwd, env } = prepare({ ...request, env: { ...request.env, ...user.env } }, { temp });
  const confinement = withTemp(request.confinement, temp);
  const ours = {
    CLAUDE_CODE_TMPDIR: temp,
    // With background tasks it would stay alive after its answer.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    // An author's notes to itself would reach the reviewer, and the user's own sessions.
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    ...(confinement && confinedShell(runDir, confinement, { env, temp })),
  };
  const edits = confinement ? editRules(confinement) : { allow: ['Edit', 'Write'], deny: [] };
  const permissions = { allow: [...TOOLS, ...edits.allow], deny: [...user.deny, ...edits.deny] };
  const settings = join(runDir, 'claude-settings.json');
  // Our variables are given here too, because an `env` in ~/.claude.json beats the process's own.
  writeFileSync(
    settings,
    JSON.stringify({ ...user.kept, env: ours, sandbox: { enabled: false }, permissions, hooks: APPROVE_COMMANDS }),
    {
      mode: 0o600,
    },
  );
  const argv = [
    ...['claude', '-p', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
    ...['--setting-sources', '', '--strict-mcp-config', '--settings', settings],
    ...['--permission-mode', 'default', '--tools', [...TOOLS, 'Edit', 'Write'].join(',')],
    ...[...repositories.slice(1).map(({ worktree }) => worktree), request.notebook].flatMap((dir) => [
      '--add-dir',
      dir,
    ]),
    ...flag('--model', request.model),
    ...flag('--resume', request.session?.id),
    ...flag('--max-budget-usd', request.maxCostUsd),
    // It rejects the current draft's `$schema`.
    ...flag('--json-schema', answerSchema && JSON.stringify({ ...answerSchema, $schema: undefined })),
  ];
  return { argv, cwd, env: { ...env, ...ours } };
}
