import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../core/errors.ts';
import { liveness } from './identity.ts';
import type { ProcessEntry } from './table.ts';
import { members, type ProcessTree } from './tree.ts';

const KILL_WAIT_MS = 10_000;

/** Sends TERM, waits, then sends KILL until nothing is left. True only once the whole tree is proven gone. */
export async function terminate(tree: ProcessTree, graceMs = 3000): Promise<boolean> {
  const began = performance.now();
  const asked = new Set<number>();
  let left: ProcessEntry[] = [];
  for (let pause = 2; ; pause = Math.min(pause * 2, 50)) {
    left = members(tree, left);
    // A process that forks and exits while the table is being read escapes one look.
    if (left.length === 0) left = members(tree);
    if (left.length === 0) return liveness(tree.root) === 'dead';
    const waited = performance.now() - began;
    if (waited > graceMs + KILL_WAIT_MS) return false;
    for (const { pid } of left) {
      if (waited >= graceMs) signal(pid, 'SIGKILL');
      else if (!asked.has(pid)) signal(pid, 'SIGTERM');
      asked.add(pid);
    }
    await sleep(pause);
  }
}

/** Only for a pid whose identity was just confirmed. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}
