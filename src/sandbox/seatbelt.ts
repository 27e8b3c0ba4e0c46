import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { oneLine } from '../core/text.ts';
import type { ConfineOptions } from './confine.ts';
import { type Confinement, rulesOf } from './confinement.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** macOS. The last matching rule decides. Paths go in as parameters, so none is read as part of the profile. */
export function seatbelt(argv: string[], confinement: Confinement, { temp }: ConfineOptions): string[] {
  const rules = rulesOf({ ...confinement, writable: [temp ?? realpathSync(tmpdir()), ...confinement.writable] });
  const profile = [
    '(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))',
    ...rules.map(({ writable }, index) => `(${writable ? 'allow' : 'deny'} file-write* (subpath (param "P${index}")))`),
    ...rules.map((_rule, index) => `(deny file-write-unlink (literal (param "P${index}")))`),
  ];
  const parameters = rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]);
  return [SANDBOX_EXEC, '-p', profile.join('\n'), ...parameters, '--', ...argv];
}

export function seatbeltProblem(): string | undefined {
  const probe = ['-p', '(version 1) (allow default)', '/usr/bin/true'];
  const { status, stderr, error } = spawnSync(SANDBOX_EXEC, probe, { encoding: 'utf8', timeout: 10_000 });
  if (status === 0) return undefined;
  return `sandbox-exec cannot start (${oneLine(error?.message ?? stderr)}). Run Taskgate outside any other sandbox.`;
}
