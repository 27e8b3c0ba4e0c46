import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { SANDBOX_NAME } from '../sandbox/bubblewrap.ts';

type Vendor = 'codex' | 'claude';

const MAX_ANCESTORS = 24;

/** Variables that each CLI sets for the commands that it runs. */
const MARKERS: Record<Vendor, string[]> = {
  claude: [
    ...['CLAUDECODE', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_SESSION_ID', 'CLAUDE_CODE_EXECPATH', 'CLAUDE_PID'],
    ...['CLAUDE_CODE_CHILD_SESSION', 'AI_AGENT', 'IS_SANDBOX'],
  ],
  codex: ['CODEX_THREAD_ID', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_CI'],
};

/** These tie a process to the caller's session too, but do not say who is calling. */
const SESSION_VARIABLES = [
  ...['CLAUDE_CODE_MESSAGING_SOCKET', 'CLAUDE_CODE_MESSAGING_TOKEN', 'CLAUDE_EFFORT'],
  ...['CODEX_SESSION_ID', 'CODEX_VERSION', 'CODEX_TOOL_CALL_ID', 'CODEX_PERMISSION_PROFILE'],
];

/** The agent whose command this process is, and the rule that says so. */
export function callingAgent(
  env: NodeJS.ProcessEnv,
): { name: Vendor; rule: string } | { name: undefined; rule: string } {
  const names = ancestorNames();
  const parent = names.find((name) => name === 'codex' || name === 'claude');
  if (parent) return { name: parent, rule: `parent_process:${parent}` };
  const [marked, other] = (['claude', 'codex'] as const).filter((name) => MARKERS[name].some((key) => env[key]));
  if (other) return { name: undefined, rule: 'fallback_default:ambiguous_parent_env:claude+codex' };
  if (marked) return { name: marked, rule: `parent_env:${marked}` };
  return {
    name: undefined,
    rule: `fallback_default:no_parent_signal${names.length > 0 ? '' : ':no_process_ancestry'}`,
  };
}

/** An agent's sandbox on Linux is a PID namespace that ends with the command, and takes every process in it along. */
export function insideAgentSandbox(env: NodeJS.ProcessEnv): boolean {
  if (process.platform !== 'linux') return false;
  const first = readProc('1/cmdline').split('\0');
  return (
    Boolean(env.SANDBOX_RUNTIME) || first.some((word) => ['codex-linux-sandbox', SANDBOX_NAME].includes(basename(word)))
  );
}

export function withoutAgentMarkers(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const markers = new Set([...MARKERS.claude, ...MARKERS.codex, ...SESSION_VARIABLES]);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !markers.has(name)));
}

type Entry = { name: string; parent: number };

function ancestorNames(): string[] {
  const lookUp = process.platform === 'linux' ? procEntry : psEntry;
  const names: string[] = [];
  for (let entry = lookUp(process.ppid); entry && names.length < MAX_ANCESTORS; entry = lookUp(entry.parent)) {
    names.push(entry.name);
  }
  return names;
}

function procEntry(pid: number): Entry | undefined {
  const [, name, parent] = /\((.*)\) \S (\d+)/s.exec(readProc(`${pid}/stat`)) ?? [];
  return name === undefined ? undefined : { name, parent: Number(parent) };
}

/** Empty for a process that has gone or is hidden from us. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function psEntry(pid: number): Entry | undefined {
  const { stdout } = spawnSync('ps', ['-o', 'ppid=,comm=', '-p', String(pid)], { encoding: 'utf8' });
  const [, parent, command] = /(\d+) +(.+)/.exec(stdout ?? '') ?? [];
  return pid > 0 && command ? { name: basename(command), parent: Number(parent) } : undefined;
}
