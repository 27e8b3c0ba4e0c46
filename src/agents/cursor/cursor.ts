import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { confine, confineProblem } from '../../sandbox/confine.ts';
import { places } from '../../sandbox/home.ts';
import { findProgram } from '../../sandbox/programs.ts';
import type { Agent, AgentRequest, Invocation } from '../agent.ts';
import { cleanUp, flag, prepare } from '../launch.ts';
import { cursorReader } from './reader.ts';

/** Written from Cursor's documentation, and never run against it. It has no way to give a structured answer. */
export const cursor: Agent = {
  name: 'cursor',
  kind: 'cursor',
  family: 'Cursor',
  canReview: false,
  loginCommand: 'agent login',
  missing: () =>
    cursorProgram()
      ? undefined
      : 'Neither `cursor-agent` nor `agent` is on the PATH. Install the Cursor CLI from https://cursor.com/cli.',
  sandboxProblem: confineProblem,
  invocation,
  reader: cursorReader,
  cleanUp,
};

/** The longer name first: other programs are called `agent` too. */
export function cursorProgram(path?: string): string | undefined {
  return findProgram('cursor-agent', path) ?? findProgram('agent', path);
}

function invocation(request: AgentRequest): Invocation {
  const { confinement, repositories, notebook, runDir } = request;
  const start = prepare(request);
  const argv = [
    ...[cursorProgram(start.env.PATH) ?? 'agent', '-p', '--output-format', 'stream-json', '--trust', '--force'],
    ...[...repositories.slice(1).map(({ worktree }) => worktree), notebook].flatMap((dir) => ['--add-dir', dir]),
    ...flag('--workspace', start.cwd),
    ...flag('--model', request.model),
    ...flag('--resume', request.session?.id),
    // Its own sandbox leaves its file tools free, so all of it runs in ours.
    ...(confinement ? ['--sandbox', 'disabled'] : []),
    // It is not documented to read stdin, and a whole prompt can pass the limit on one argument.
    `Read ${join(runDir, 'prompt.md')} in full, and do what it says.`,
  ];
  if (!confinement) return { ...start, argv };
  const writable = [...confinement.writable, ...sessionFolders(start.env)];
  return { ...start, argv: confine(argv, { ...confinement, writable }, start) };
}

/** Where it keeps conversations. The settings, hooks and MCP servers beside them stay read-only. */
function sessionFolders(env: NodeJS.ProcessEnv): string[] {
  return ['chats', 'projects'].map((name) => {
    const dir = join(places(env).named('CURSOR_CONFIG_DIR', '.cursor'), name);
    mkdirSync(dir, { recursive: true });
    return realpathSync.native(dir);
  });
}
