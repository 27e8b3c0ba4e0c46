import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { oneLine } from '../core/text.ts';
import type { ConfineOptions } from './confine.ts';
import { type Confinement, type Rule, ruleAbove, rulesOf } from './confinement.ts';
import { findProgram } from './programs.ts';

// Root keeps its capabilities unless they are dropped, and could mount everything writable again.
const ISOLATION = ['--unshare-pid', '--as-pid-1', '--cap-drop', 'ALL'];
const SYSTEM = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];

/** Shows in the command line of the sandbox's first process. */
export const SANDBOX_NAME = 'taskgate-sandbox';

// The kernel ends a PID namespace with its first process. bubblewrap's own would wait for every descendant, and the
// command itself would be deaf to SIGTERM in that place.
const INIT = ['/bin/sh', '-c', '"$@"; exit $?', SANDBOX_NAME];

export function bubblewrap(argv: string[], confinement: Confinement, options: ConfineOptions): string[] {
  const { cwd, env = process.env, temp } = options;
  const rules = rulesOf(confinement);
  const mentions = [...argv, cwd, ...rules.map(({ path }) => path), ...Object.values(env)];
  // A folder that is a mount point cannot be renamed, even when a later mount covers it. Covering these keeps a
  // repository on one mount, without which `git mv` could not move a file out of such a folder.
  const isPin = (rule: Rule): boolean => rule.writable && ruleAbove(rules, rule.path)?.writable === true;
  return [
    program(env) ?? 'bwrap',
    ...ISOLATION,
    ...SYSTEM,
    ...(temp ? ['--bind', temp, '/tmp'] : ['--tmpfs', '/tmp', '--setenv', 'TMPDIR', '/tmp']),
    ...entriesOfTmp(mentions).flatMap((path) => ['--ro-bind-try', path, path]),
    ...[...rules.filter(isPin), ...rules.filter((rule) => !isPin(rule))].flatMap(mount),
    ...(cwd ? ['--chdir', cwd] : []),
    ...(options.dieWithParent ? ['--die-with-parent'] : []),
    '--',
    ...INIT,
    ...argv,
  ];
}

export function bubblewrapProblem(): string | undefined {
  const bwrap = program(process.env);
  if (!bwrap) return 'The sandbox needs bubblewrap. Install it, as with `sudo apt install bubblewrap`.';
  const { status, stderr, error } = spawnSync(bwrap, [...ISOLATION, ...SYSTEM, '/bin/sh', '-c', ':'], {
    encoding: 'utf8',
    timeout: 10_000,
  });
  if (status === 0) return undefined;
  return (
    `bubblewrap cannot start here (${oneLine(error?.message ?? stderr)}). It needs user namespaces: on Ubuntu, give ` +
    'bwrap an AppArmor profile that allows them; in a container, allow them in its security options.'
  );
}

/** `npm run` puts the project's own programs first on the PATH, and an author can write those. */
function program(env: NodeJS.ProcessEnv): string | undefined {
  const dirs = (env.PATH ?? '').split(delimiter).filter((dir) => !dir.includes('/node_modules/.bin'));
  return findProgram('bwrap', dirs.join(delimiter));
}

/** A path may go while a run lasts, as when a worktree is pruned, and that must not fail every later command. */
function mount({ path, writable }: Rule): string[] {
  return [writable ? '--bind-try' : '--ro-bind-try', path, path];
}

/** The command gets a /tmp of its own. What it was pointed at in the real one is put back, read-only. */
function entriesOfTmp(mentions: (string | undefined)[]): string[] {
  const entries = mentions.flatMap((text = '') => [
    ...(text.match(/^\/tmp\/[^/]+/) ?? []),
    ...(text.match(/(?<![\w.-])\/tmp\/[^/]+(?=\/)/g) ?? []),
    ...(text.match(/(?<![\w.-])\/tmp\/[^/\s:;'"]+/g) ?? []),
  ]);
  return [...new Set(entries)].filter((path) => !/^\/tmp\/\.\.?$/.test(path) && existsSync(path));
}
