import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mainCheckout } from '../../git/repository.ts';
import { startProblem } from '../../sandbox/confine.ts';
import { places } from '../../sandbox/home.ts';
import type { Agent, AgentRequest, Invocation } from '../agent.ts';
import { cleanUp, flag, makeTemp, notInstalled, prepare, withTemp } from '../launch.ts';
import { confinedSettings, placeholders, settleCaches, table } from './profile.ts';
import { codexReader } from './reader.ts';

/** Codex's own sandbox takes our confinement as it is, and applies it to commands and to `apply_patch`. */
export const codex: Agent = {
  name: 'codex',
  kind: 'codex',
  family: 'Codex',
  canReview: true,
  loginCommand: 'codex login',
  missing: () => notInstalled('codex', 'npm install -g @openai/codex'),
  sandboxProblem() {
    // Codex brings a bubblewrap of its own, so it is asked only where the system's does not work.
    const problem = startProblem();
    return problem && spawnSync('codex', ['sandbox', 'true'], { timeout: 20_000 }).status !== 0 ? problem : undefined;
  },
  invocation,
  reader: codexReader,
  cleanUp,
};

function invocation(request: AgentRequest): Invocation {
  const { answerSchema, session, runDir } = request;
  const temp = makeTemp(request);
  const confinement = withTemp(request.confinement, temp);
  const state = places(request.env).named('CODEX_HOME', '.codex');
  const start = prepare(request, { temp, state, placeholders: confinement && placeholders(confinement, request) });
  if (confinement && request.role === 'author') settleCaches(request.env);
  const schemaFile = answerSchema && join(runDir, 'answer-schema.json');
  if (schemaFile) writeFileSync(schemaFile, JSON.stringify(answerSchema));
  // An untrusted project's settings, hooks, rules and MCP servers are not loaded. An author could have written them.
  const projects = new Set([start.cwd, ...request.repositories.map(mainCheckout)]);
  const settings = [
    'approval_policy="never"',
    `projects=${table([...projects].map((dir) => [dir, '{trust_level="untrusted"}']))}`,
    // Otherwise it retries an unreachable server for ever.
    'features.unbounded_connection_retries=false',
    ...(confinement
      ? confinedSettings(
          confinement,
          state,
          request.repositories.map(({ worktree }) => worktree),
        )
      : []),
  ];
  const argv = [
    ...['codex', 'exec', '--json', '--ignore-rules', '--skip-git-repo-check', '-C', start.cwd],
    ...(confinement ? [] : ['--sandbox', 'danger-full-access']),
    ...settings.flatMap((setting) => ['-c', setting]),
    ...flag('--model', request.model),
    ...flag('--output-schema', schemaFile),
    ...flag('resume', session?.id),
    '-',
  ];
  return { ...start, argv };
}
