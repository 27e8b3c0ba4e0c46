import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { identify } from './identity.ts';
import type { ProcessTree } from './tree.ts';

/**
 * The shell between the watcher and what it runs.
 *
 * - It marks the tree with a random soft limit on file locks. Linux ignores that limit, hands it to every descendant
 *   through `setsid` and `env -i` alike, and shows it in /proc. dash calls it -w, and bash -x.
 * - It runs nothing until told to, so a watcher that dies before recording it leaves no agent behind.
 * - It writes the exit status to a file, which outlives the watcher. An empty file means begun and not ended.
 */
const SHIM = `
ulimit -S -w "$1" 2>/dev/null || ulimit -S -x "$1" 2>/dev/null
read -r go <&3 || exit
exec 3<&-
exit_file=$2; shift 2
: > "$exit_file" || exit
"$@"
echo $? > "$exit_file"
`;

export type GatedProcess = { tree: ProcessTree; exited: Promise<unknown>; open(): void; abandon(): void };

export async function spawnGated(
  { argv, cwd, env }: { argv: string[]; cwd: string; env: NodeJS.ProcessEnv },
  files: { stdin: string; stdout: string; stderr: string; exit: string },
): Promise<GatedProcess> {
  const marker = String(2 ** 40 + Math.floor(Math.random() * 2 ** 46));
  // Real descriptors: output that passed through this process would end with it.
  const fds = [openSync(files.stdin, 'r'), openSync(files.stdout, 'a'), openSync(files.stderr, 'a')];
  // Not execa: loading it would take a tenth of the watcher's memory.
  const child = spawn('/bin/sh', ['-c', SHIM, 'taskgate', marker, files.exit, ...argv], {
    cwd,
    env,
    stdio: [...fds, 'pipe'],
    detached: true,
  });
  fds.forEach(closeSync);
  if (child.pid === undefined) throw await new Promise((failed) => child.once('error', failed));
  // A shell that was killed before it was told to begin has closed its end.
  const gate = (child.stdio[3] as Duplex).on('error', () => {});
  return {
    tree: { root: identify(child.pid), marker },
    exited: new Promise((exited) => child.once('exit', exited)),
    open: () => void gate.end('\n'),
    abandon: () => void gate.end(),
  };
}
