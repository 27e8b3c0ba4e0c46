import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import { confine, confineProblem } from '../../sandbox/confine.ts';
import type { Confinement } from '../../sandbox/confinement.ts';
import type { Agent, AgentRequest, Invocation } from '../agent.ts';
import { cleanUp, flag, makeTemp, notInstalled, prepare } from '../launch.ts';
import { claudeReader } from './reader.ts';
import { editRules, userSettings } from './settings.ts';

const TOOLS = ['Bash', 'Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch'];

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
  sandboxProblem: confineProblem,
  invocation,
  reader: claudeReader,
  cleanUp,
};

function invocation(request: AgentRequest): Invocation {
  const { repositories, answerSchema } = request;
  const user = userSettings(request.env);
  const temp = makeTemp(request);
  const { cwd, env } = prepare({ ...request, env: { ...request.env, ...user.env } }, { temp });
  const confinement = request.confinement && {
    ...request.confinement,
    writable: [...request.confinement.writable, temp],
  };
  // With background tasks it would stay alive after its answer.
  Object.assign(env, { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1', CLAUDE_CODE_TMPDIR: temp });
  // The author's and the reviewer's notes to themselves would reach each other, and the user's own sessions.
  env.CLAUDE_CODE_DISABLE_AUTO_MEMORY = '1';
  if (confinement) env.CLAUDE_CODE_SHELL_PREFIX = writeShell(request, confinement, temp);
  const edits = confinement ? editRules(confinement) : { allow: ['Edit', 'Write'], deny: [] };
  const settings = {
    ...user.kept,
    sandbox: { enabled: false },
    permissions: { allow: [...TOOLS, ...edits.allow], deny: [...user.deny, ...edits.deny] },
  };
  const argv = [
    ...['claude', '-p', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
    ...['--setting-sources', '', '--strict-mcp-config', '--settings', JSON.stringify(settings)],
    ...['--permission-mode', 'dontAsk', '--tools', [...TOOLS, 'Edit', 'Write'].join(',')],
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
  return { argv, cwd, env };
}

/** Claude Code hands each command line to this script as one argument. */
function writeShell({ runDir, env }: AgentRequest, confinement: Confinement, temp: string): string {
  const path = join(runDir, 'confined-shell');
  const shell = confine(['bash', '-c'], confinement, { env, temp });
  writeFileSync(path, `#!/bin/sh\nexec ${shell.map(shellQuote).join(' ')} "$1"\n`, { mode: 0o755 });
  return path;
}
