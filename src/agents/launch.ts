import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { withoutRepositoryVariables } from '../git/git.ts';
import { Repository } from '../git/repository.ts';
import { removeGitRedirects } from '../sandbox/git-controls.ts';
import { places } from '../sandbox/home.ts';
import { findProgram } from '../sandbox/programs.ts';
import { readJsonIfValid } from '../store/read.ts';
import type { AgentRequest, Invocation } from './agent.ts';
import { withoutAgentMarkers } from './caller.ts';

const NOTES_FILE = 'agent.json';
const TEMP_PREFIX = 'taskgate-run-';

/** What reading a run and cleaning up after it need to know, in whichever process that happens. */
const Notes = z.object({ written: z.array(Repository), temp: z.optional(z.string()), state: z.optional(z.string()) });
type Notes = z.output<typeof Notes>;

/** Where every agent starts, and with what environment. Leaves the notes for `cleanUp`. */
export function prepare(request: AgentRequest, notes: Omit<Notes, 'written'> = {}): Omit<Invocation, 'argv'> {
  const { role, repositories, confinement, runDir, notebook } = request;
  const written = confinement && role === 'author' ? repositories : [];
  writeFileSync(join(runDir, NOTES_FILE), JSON.stringify({ ...notes, written }));
  const env = withoutAgentMarkers(withoutRepositoryVariables(request.env));
  if (notes.temp) env.TMPDIR = notes.temp;
  // These tools refuse to work with a read-only cache, and only an author may write the real ones.
  if (notes.temp && role !== 'author') {
    for (const name of ['GOCACHE', 'UV_CACHE_DIR', 'npm_config_cache']) env[name] = join(notes.temp, name);
  }
  return { cwd: repositories[0]?.worktree ?? notebook, env };
}

/** A temporary folder for all the commands of one run. Its path is short, because tests put sockets there. */
export function makeTemp({ env }: AgentRequest): string {
  return realpathSync.native(mkdtempSync(join(places(env).named('TMPDIR', '/tmp'), TEMP_PREFIX)));
}

export function readNotes(runDir: string): Notes | undefined {
  return readJsonIfValid(join(runDir, NOTES_FILE), Notes);
}

export function cleanUp({ runDir }: Pick<AgentRequest, 'runDir'>): void {
  const { written = [], temp } = readNotes(runDir) ?? {};
  for (const repository of written) removeGitRedirects(repository);
  try {
    if (temp && basename(temp).startsWith(TEMP_PREFIX)) rmSync(temp, { recursive: true, force: true });
  } catch {
    // A command left a folder that cannot be emptied. That is no reason to fail its run.
  }
}

export function notInstalled(program: string, install: string): string | undefined {
  return findProgram(program) ? undefined : `\`${program}\` is not on the PATH. Install it with \`${install}\`.`;
}

export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
