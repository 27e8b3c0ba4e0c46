import { TaskgateError } from '../core/errors.ts';
import { git, tryGit, withoutRepositoryVariables } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';

const RUN_NOTHING = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'protocol.file.allow=always',
];

/** Who commits where the user has told git no name. */
const FALLBACK_IDENTITY = { name: 'Taskgate', email: 'taskgate@localhost' };

export async function gitAside(where: Repository | string, args: string[]): Promise<string> {
  const { ok, stdout, stderr } = await tryGitAside(where, args);
  if (ok) return stdout;
  const code = /No space left on device/.test(stderr) ? 'disk_full' : 'git_failed';
  throw new TaskgateError(
    code,
    `git ${args[0]} failed in ${typeof where === 'string' ? where : where.worktree}: ${stderr.trim()}`,
  );
}

/**
 * For git commands that may take long, so that the drain's other tasks go on meanwhile. It has a session of its own,
 * and so finishes with the user's files even if the drain is killed.
 */
export async function tryGitAside(
  where: Repository | string,
  args: string[],
): Promise<{ ok: boolean; stdout: string; stderr: string }> {
  const { execa } = await import('execa');
  const pinned =
    typeof where === 'string'
      ? {}
      : { GIT_DIR: where.git_dir, GIT_COMMON_DIR: where.common_dir, GIT_WORK_TREE: where.worktree };
  const { failed, stdout, stderr, message } = await execa(
    'git',
    [...RUN_NOTHING.flatMap((setting) => ['-c', setting]), ...args],
    {
      cwd: typeof where === 'string' ? where : where.worktree,
      env: {
        ...withoutRepositoryVariables(process.env),
        ...pinned,
        GIT_NO_REPLACE_OBJECTS: '1',
        GIT_TERMINAL_PROMPT: '0',
        LC_ALL: 'C',
      },
      extendEnv: false,
      stdin: 'ignore',
      detached: true,
      cleanup: false,
      reject: false,
    },
  );
  return { ok: !failed, stdout, stderr: stderr || message || '' };
}

/** What a clean checkout of `revision` holds. Undefined if there is no such commit. */
export function snapshotAt(repository: Repository, revision: string): (Snapshot & { head: string }) | undefined {
  const { ok, stdout } = tryGit(repository, ['rev-parse', `${revision}^{commit}`, `${revision}^{tree}`, '--']);
  const [head = '', tree = ''] = stdout.split('\n');
  return ok ? { head, head_tree: tree, tree, staged: null, committed: true, stamp: null } : undefined;
}

export function tipOf(repository: Repository, branch: string): Snapshot & { head: string } {
  const tip = snapshotAt(repository, `refs/heads/${branch}`);
  if (tip) return tip;
  throw new TaskgateError(
    'validation_error',
    `${repository.worktree} has no commit on a branch named ${branch}. Commit there first, or name another with --branch.`,
  );
}

export function isAncestor(repository: Repository, commit: string, of: string): boolean {
  return tryGit(repository, ['merge-base', '--is-ancestor', commit, of]).ok;
}

/** A commit that no branch points to yet. `author` is `Name <email>`; without one it is the user. */
export function makeCommit(
  repository: Repository,
  commit: { tree: string; parent: string; message: string; author?: string | undefined },
): string {
  const [, name, email] = /^\s*([^<>\n]+?)\s*<([^<>\s]+)>\s*$/.exec(commit.author ?? '') ?? [];
  const author: Record<string, string> = name && email ? { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email } : {};
  const args = ['commit-tree', '--no-gpg-sign', '-p', commit.parent, commit.tree];
  const options = { input: commit.message.replaceAll('\0', ''), env: author };
  const attempt = tryGit(repository, ['-c', 'user.useConfigOnly=true', ...args], options);
  if (attempt.ok) return attempt.stdout.trim();
  return git(
    repository,
    ['-c', `user.name=${FALLBACK_IDENTITY.name}`, '-c', `user.email=${FALLBACK_IDENTITY.email}`, ...args],
    options,
  ).trim();
}

/** Copies a commit of a private checkout into the original. Git hashes each object again on the way. */
export async function copyCommit(from: Repository, to: Repository, commit: string): Promise<void> {
  git(from, ['update-ref', 'refs/taskgate/outgoing', commit]);
  const flags = [
    '-q',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--no-auto-gc',
    '--no-write-commit-graph',
  ];
  await gitAside(to, ['fetch', ...flags, '--', from.git_dir, 'refs/taskgate/outgoing']);
}
