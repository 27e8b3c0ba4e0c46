import { mkdtempSync, realpathSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { withoutRepositoryVariables } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { places } from '../sandbox/home.ts';
import { findProgram } from '../sandbox/programs.ts';
import { restoreSeal, Seal, sealOf } from '../sandbox/seal.ts';
import { readJsonIfValid } from '../store/read.ts';
import { removeTree } from '../store/remove.ts';
import type { AgentRequest, Invocation } from './agent.ts';
import { withoutAgentMarkers } from './caller.ts';

const NOTES_FILE = 'agent.json';
const TEMP_PREFIX = 'taskgate-run-';

/** What reading a run and cleaning up after it need to know, in whichever process that happens. */
const Notes = z.object({
  seal: Seal,
  temp: z.optional(z.string()),
  /** The CLI's own folder. */
  state: z.optional(z.string()),
  /** Folders that its sandbox makes for the length of a command, and leaves behind when killed. */
  placeholders: z.optional(z.array(z.string())),
});
type Notes = z.output<typeof Notes>;

/** Where every agent starts, and with what environment. Leaves the notes for `cleanUp`. */
export function prepare(request: AgentRequest, notes: Omit<Notes, 'seal'> = {}): Omit<Invocation, 'argv'> {
  const { role, repositories, confinement, runDir, notebook } = request;
  leaveNotes(runDir, confinement && role === 'author' ? repositories : [], notes);
  const env = withoutAgentMarkers(withoutRepositoryVariables(request.env));
  if (notes.temp) env.TMPDIR = notes.temp;
  // These tools refuse to work with a read-only cache, and only an author may write the real ones.
  if (notes.temp && role !== 'author') {
    for (const name of ['GOCACHE', 'UV_CACHE_DIR', 'npm_config_cache']) env[name] = join(notes.temp, name);
  }
  return { cwd: repositories[0]?.worktree ?? notebook, env };
}

/** Call before any confined process that may write these repositories, so that `cleanUp` can restore their seal. */
export function leaveNotes(runDir: string, written: Repository[], notes: Omit<Notes, 'seal'> = {}): void {
  writeFileSync(join(runDir, NOTES_FILE), JSON.stringify({ ...notes, seal: sealOf(written) }));
}

/** A temporary folder for all the commands of one run. Its path is short, because tests put sockets there. */
export function makeTemp({ env }: AgentRequest): string {
  return realpathSync.native(mkdtempSync(join(places(env).named('TMPDIR', '/tmp'), TEMP_PREFIX)));
}

export function withTemp(confinement: Confinement | undefined, temp: string): Confinement | undefined {
  return confinement && { ...confinement, writable: [...confinement.writable, temp] };
}

export function readNotes(runDir: string): Notes | undefined {
  return readJsonIfValid(join(runDir, NOTES_FILE), Notes);
}

export function cleanUp({ runDir }: Pick<AgentRequest, 'runDir'>): void {
  const { seal = [], placeholders = [], temp } = readNotes(runDir) ?? {};
  restoreSeal(seal);
  for (const dir of placeholders) ifPossible(() => rmdirSync(dir));
  if (temp && basename(temp).startsWith(TEMP_PREFIX)) ifPossible(() => removeTree(temp));
}

/** A folder that has gone, is in use or cannot be emptied is no reason to fail a run. */
function ifPossible(remove: () => void): void {
  try {
    remove();
  } catch {}
}

export function notInstalled(program: string, install: string): string | undefined {
  return findProgram(program) ? undefined : `\`${program}\` is not on the PATH. Install it with \`${install}\`.`;
}

export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
