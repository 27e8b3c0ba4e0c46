import { spawnSync } from 'node:child_process';
import { TaskgateError } from '../core/errors.ts';
import type { Repository } from './repository.ts';

export type GitOptions = {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** `latin1` carries file names that are not UTF-8 through unchanged. */
  encoding?: 'utf8' | 'latin1';
};

/** An author can write files that these settings would run, and the engine's git is outside its sandbox. */
const RUN_NOTHING = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

export function git(repository: Repository, args: string[], options: GitOptions = {}): string {
  const { ok, stdout, stderr } = tryGit(repository, args, options);
  if (ok) return stdout;
  if (/No space left on device|Out of diskspace/.test(stderr)) {
    throw new TaskgateError('disk_full', `The disk that holds ${repository.worktree} is full. Free some space.`);
  }
  throw new TaskgateError('git_failed', `git failed in ${repository.worktree}: ${stderr.trim()}`);
}

/** Uses node:child_process directly, because loading execa would take longer than a query's git calls. */
export function tryGit(
  repository: Repository,
  args: string[],
  { input, env, encoding = 'utf8' }: GitOptions = {},
): { ok: boolean; stdout: string; stderr: string } {
  const { status, stdout, stderr, error } = spawnSync('git', [...RUN_NOTHING, ...args], {
    cwd: repository.worktree,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    env: {
      ...withoutRepositoryVariables(process.env),
      GIT_DIR: repository.git_dir,
      GIT_COMMON_DIR: repository.common_dir,
      GIT_WORK_TREE: repository.worktree,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_REPLACE_OBJECTS: '1',
      LC_ALL: 'C',
      // Its settings could have git fetch a missing object, by running any program.
      ...('nested' in repository && { GIT_ALLOW_PROTOCOL: 'none' }),
      // `--config-env=KEY=TASKGATE_EMPTY` blanks a setting, whatever characters its name holds.
      TASKGATE_EMPTY: '',
      ...env,
    },
  });
  if (error && status === null) {
    const message = `git could not run in ${repository.worktree} (${error.message}). Check that both exist.`;
    throw new TaskgateError('git_failed', message);
  }
  return { ok: status === 0, stdout: stdout.toString(encoding), stderr: stderr.toString() };
}

/** Git sets these for its hooks, and they would point a child's git at the wrong repository. */
export function withoutRepositoryVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const pointsAtRepository = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !pointsAtRepository.test(name)));
}
