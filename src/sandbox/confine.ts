import { bubblewrap, bubblewrapProblem } from './bubblewrap.ts';
import type { Confinement } from './confinement.ts';
import { seatbelt, seatbeltProblem } from './seatbelt.ts';

export type ConfineOptions = {
  /** Without one, the command starts wherever the wrapper is started. */
  cwd?: string;
  /** The environment that the command will get, where it is not this process's. */
  env?: NodeJS.ProcessEnv;
  /** A folder to serve as /tmp, for commands that share one. Without it, /tmp lasts as long as the command. */
  temp?: string;
  dieWithParent?: boolean;
};

/**
 * A command line that runs `argv` with the network on, able to write only what the confinement allows.
 * Start it detached: it keeps the process group and the terminal that it is given.
 */
export function confine(argv: string[], confinement: Confinement, options: ConfineOptions): string[] {
  return (process.platform === 'darwin' ? seatbelt : bubblewrap)(argv, confinement, options);
}

let probed: { problem: string | undefined } | undefined;

/** Why nothing can be confined here, and the fix; undefined if the sandbox starts. */
export function confineProblem(): string | undefined {
  const problem = startProblem();
  return problem && `${problem} To run unconfined instead, set \`sandbox: none\` in taskgate.yaml.`;
}

/** The same for Codex and Claude Code, which `sandbox: none` does not free. */
export function startProblem(): string | undefined {
  probed ??= { problem: probe() };
  return probed.problem;
}

function probe(): string | undefined {
  if (process.platform === 'linux') return bubblewrapProblem();
  if (process.platform === 'darwin') return seatbeltProblem();
  return 'Taskgate has a sandbox only on Linux and macOS. On Windows, use WSL 2.';
}
