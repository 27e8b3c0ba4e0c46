import { copyFileSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors.ts';
import { confine, confineProblem } from '../../sandbox/confine.ts';
import { places } from '../../sandbox/home.ts';
import { findProgram } from '../../sandbox/programs.ts';
import type { Agent, AgentRequest, Invocation } from '../agent.ts';
import { cleanUp, flag, makeTemp, prepare } from '../launch.ts';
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
  const temp = makeTemp(request);
  const start = prepare(request, { temp });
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
  const writable = [...confinement.writable, temp, ...ownFolders(start.env, temp)];
  const env = { ...start.env, CURSOR_CONFIG_DIR: temp };
  return { cwd: start.cwd, env, argv: confine(argv, { ...confinement, writable }, start) };
}

/**
 * It rewrites its settings as it runs, so it gets a copy of them in `temp`, beside links to the real folders of its
 * conversations. The user's own settings, hooks and MCP servers stay read-only.
 */
function ownFolders(env: NodeJS.ProcessEnv, temp: string): string[] {
  const own = places(env).named('CURSOR_CONFIG_DIR', '.cursor');
  unlessMissing(() => copyFileSync(join(own, 'cli-config.json'), join(temp, 'cli-config.json')));
  return ['chats', 'projects'].map((name) => {
    mkdirSync(join(own, name), { recursive: true });
    symlinkSync(join(own, name), join(temp, name));
    return realpathSync.native(join(own, name));
  });
}
