import { chmodSync, lstatSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import { shellQuote } from '../../core/text.ts';
import { tryGit } from '../../git/git.ts';
import { mainCheckout, type Repository } from '../../git/repository.ts';
import { isExecutable } from '../../sandbox/programs.ts';
import { withFile } from '../../store/read.ts';
import { replaceFile } from '../../store/write.ts';
import { isPresent, planEdit, type Step } from './step.ts';

const MOVED = '.before-taskgate';
const BEGIN = '# begin taskgate';

/**
 * Goes at the top of the hook. It names no path of this machine and does nothing in a clone without the gate, so it is
 * fit for a hook that is committed, or shared by all repositories. It puts stdin back for the rest of the hook.
 */
const CALL = `${BEGIN}
taskgate_gate="$(git rev-parse --git-common-dir)/taskgate/pre-push"
if [ -e "$taskgate_gate" ]; then
  taskgate_refs=$(cat)
  printf '%s\\n' "$taskgate_refs" | sh "$taskgate_gate" "$@" || exit 1
  [ -z "$taskgate_refs" ] || exec <<TASKGATE
$taskgate_refs
TASKGATE
fi
# end taskgate
`;
const CALL_MOVED = `[ ! -x "$0${MOVED}" ] || exec "$0${MOVED}" "$@"\n`;
const SHELL_SHEBANG = /^#!.*\b(ba|da|k|z)?sh\b.*\n/;

export function gatePath({ common_dir }: Repository): string {
  return join(common_dir, 'taskgate/pre-push');
}

export function hookSteps(root: string, repository: Repository): { gate: Step; hook: Step } {
  const [gate, dir] = [gatePath(repository), hooksDir(repository)];
  // Husky rewrites its own folder on every install, and runs the file of that name one level up with sh.
  const isHusky = dir.endsWith('/.husky/_');
  const hook = join(isHusky ? dirname(dir) : dir, 'pre-push');
  return {
    gate: { path: gate, plan: () => planEdit(gate, () => gateScript(root, repository)) },
    hook: { path: hook, plan: () => planHook(hook, isHusky) },
  };
}

/** A shell script gains a few lines, and keeps the name and the folder that hook managers go by. Others are moved. */
function planHook(path: string, isHusky: boolean): (() => void) | undefined {
  if (path.startsWith('/dev/null/'))
    throw new TaskgateError('invalid_settings', 'core.hooksPath switches hooks off. Unset it with `git config`.');
  const text = withFile(path, (fd) => readFileSync(fd, 'latin1')) ?? '';
  if (text.includes(BEGIN)) return isHusky || isExecutable(path) ? undefined : () => chmodSync(path, 0o755);
  const isShell = SHELL_SHEBANG.test(text) && isExecutable(path) && lstatSync(path).isFile();
  if (isHusky || isShell) return planEdit(path, (text) => text.replace(/^(#!.*\n)?/, (shebang) => shebang + CALL));

  const moved = isPresent(path) && path + MOVED;
  if (moved && isPresent(moved))
    throw new TaskgateError('invalid_file', `${moved} is in the way of keeping ${path}. Remove the one that is old.`);
  return () => {
    if (moved) renameSync(path, moved);
    replaceFile(path, `#!/bin/sh\n${CALL}${CALL_MOVED}`);
    chmodSync(path, 0o755);
  };
}

/** Editors and other git clients seldom have the user's PATH, so this copy of Taskgate is named in full. */
function gateScript(root: string, repository: Repository): string {
  const [node, script] = [process.execPath, join(dirname(import.meta.filename), 'taskgate.cjs')].map(shellQuote);
  const place = shellQuote(relative(dirname(gatePath(repository)), root));
  const args = `pre-push ${root === mainCheckout(repository) ? '' : `--root "\${0%/*}"/${place} `}-- "$@"`;
  return `# Written by \`taskgate init --hooks\`. Delete this file to switch the check off.
if [ -x ${node} ] && [ -f ${script} ]; then exec ${node} ${script} ${args}; fi
if command -v taskgate >/dev/null; then exec taskgate ${args}; fi
echo 'Nothing was pushed: Taskgate has moved, so it could not check this push. Run \`taskgate init --hooks\` again.' >&2
exit 1
`;
}

function hooksDir(repository: Repository): string {
  const { stdout } = tryGit(repository, ['config', '-z', '--type=path', '--get-all', 'core.hooksPath']);
  // The last value is the one with which Taskgate's own git calls switch hooks off.
  const named = stdout.split('\0').slice(0, -2).at(-1);
  return named ? resolve(repository.worktree, named) : join(repository.common_dir, 'hooks');
}
