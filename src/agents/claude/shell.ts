import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import { confine } from '../../sandbox/confine.ts';
import type { Confinement } from '../../sandbox/confinement.ts';
import { findProgram } from '../../sandbox/programs.ts';
import type { Failure } from '../agent.ts';

const SCRIPT = 'confined-shell';
const USED = 'confined-shell.used';

/** Writes the script to which Claude Code hands each command line, and gives the variables that make it do so. */
export function confinedShell(
  runDir: string,
  confinement: Confinement,
  options: { env: NodeJS.ProcessEnv; temp: string },
): Record<string, string> {
  const { CLAUDE_CODE_SHELL, SHELL, PATH } = options.env;
  const shell =
    [CLAUDE_CODE_SHELL, SHELL].find((path = '') => /\/(ba|z)sh$/.test(path) && existsSync(path)) ??
    findProgram('bash', PATH) ??
    '/bin/bash';
  const command = confine([shell, '-c'], confinement, { ...options, dieWithParent: true })
    .map(shellQuote)
    .join(' ');
  const path = join(runDir, SCRIPT);
  const script = [
    '#!/bin/sh',
    `: > ${shellQuote(join(runDir, USED))}`,
    '[ "$1" != -- ] || shift',
    `exec ${command} "$1"`,
  ];
  writeFileSync(path, `${script.join('\n')}\n`, { mode: 0o755 });
  // Claude Code takes all after the last " -" for the program's options, even in the middle of a path.
  return { CLAUDE_CODE_SHELL: shell, CLAUDE_CODE_SHELL_PREFIX: path.includes(' -') ? `${path} --` : path };
}

/** Ask once a command has run. An organisation's managed settings can replace our variable, and nothing says so. */
export function shellBypassed(runDir: string): Failure | undefined {
  if (!existsSync(join(runDir, SCRIPT)) || existsSync(join(runDir, USED))) return undefined;
  const message =
    'Claude Code ran a command outside the sandbox, because it ignored CLAUDE_CODE_SHELL_PREFIX. ' +
    'Update it, and check that no managed settings set that variable.';
  return { kind: 'sandbox', message };
}
