import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect } from 'vitest';
import { PROJECT, startProcess } from './scratch.ts';

const PRELOAD = ['--require', fileURLToPath(new URL('interrupt.cjs', import.meta.url))];

export const killedAt = (step) => ({ node: PRELOAD, env: { STEP: `${step}`, SIGNAL: 'SIGKILL' } });

/** Starts a process that stops itself before a step, and gives a function that lets it run to its end. */
export async function pausedAt(step, start) {
  const started = start({ node: PRELOAD, env: { STEP: `${step}`, SIGNAL: 'SIGSTOP' } });
  await expect.poll(() => started.output.stderr).toContain('interrupted');
  return async () => {
    // The signal may arrive before the process has stopped, so it is repeated.
    const waking = setInterval(() => started.child.kill('SIGCONT'), 20);
    return started.done.finally(() => clearInterval(waking));
  };
}

/** Bundles a script that imports from src/, and gives a function that starts it. */
export function program(dir: string, contents: string) {
  const outfile = join(dir, 'program.cjs');
  buildSync({ stdin: { contents, resolveDir: PROJECT }, bundle: true, platform: 'node', outfile, logLevel: 'error' });
  return (args: unknown[], { node = [], env = {} } = {}) =>
    startProcess(process.execPath, [...node, outfile, ...args.map(String)], { cwd: dir, env, input: '' });
}
