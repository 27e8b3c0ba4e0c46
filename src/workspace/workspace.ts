import { existsSync, opendirSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { ancestors, findRepository, isWithin, mainCheckout } from '../git/repository.ts';
import { isTaskFolder, SETTINGS_FILE } from './own-files.ts';

const STICKY_AND_WORLD_WRITABLE = 0o1002;

export type Workspace = { root: string };

/** Where a command was typed, and the root that it named, if any. */
export type Location = { cwd: string; root?: string | undefined; env: NodeJS.ProcessEnv };

export function findWorkspace({ cwd, root, env }: Location): Workspace | undefined {
  const named = root ?? env.TASK_AGENT_ROOT;
  if (named) return { root: namedRoot(resolve(cwd, named), root ? '--root' : 'TASK_AGENT_ROOT') };
  const found = searchPath(realpathSync.native(cwd)).find((dir) => isWorkspace(dir) && !isPublic(dir));
  return found ? { root: found } : undefined;
}

export function requireWorkspace(location: Location): Workspace {
  const workspace = findWorkspace(location);
  if (workspace) return workspace;
  throw new TaskgateError(
    'workspace_not_found',
    `No workspace at or above ${location.cwd}. Start one with \`taskgate add "A title"\`, or name one with --root.`,
  );
}

/** The workspace, or the place for a new one: the top of the current repository. Creates nothing. */
export function workspaceOrNew(location: Location): Workspace {
  const found = findWorkspace(location);
  if (found) return found;
  const repository = findRepository(location.cwd);
  if (repository) return { root: mainCheckout(repository) };
  throw new TaskgateError(
    'workspace_not_found',
    `${location.cwd} is in no workspace and no git repository. Run \`taskgate init\` to keep tasks here.`,
  );
}

function namedRoot(path: string, source: string): string {
  const root = unlessMissing(() => realpathSync.native(path));
  if (root) return root;
  throw new TaskgateError(
    'workspace_not_found',
    `${source} names ${path}, which does not exist. Correct it, or create it with \`taskgate init DIR\`.`,
  );
}

/** A linked worktree may hold a checked-out copy of the workspace, so its folders stand for the main checkout's. */
function searchPath(cwd: string): string[] {
  const repository = findRepository(cwd);
  if (!repository || mainCheckout(repository) === repository.worktree) return ancestors(cwd);
  const counterpart = join(mainCheckout(repository), relative(repository.worktree, cwd));
  return [...ancestors(counterpart), ...ancestors(cwd).filter((dir) => !isWithin(repository.worktree, dir))];
}

export function isWorkspace(dir: string): boolean {
  return existsSync(join(dir, SETTINGS_FILE)) || holdsTask(dir);
}

/** Anyone could leave a taskgate.yaml in a folder such as /tmp, and with it commands for those who work below. */
function isPublic(dir: string): boolean {
  return (statSync(dir).mode & STICKY_AND_WORLD_WRITABLE) === STICKY_AND_WORLD_WRITABLE;
}

/** Stops at the first task, so that finding the root costs the same at any size. */
function holdsTask(root: string): boolean {
  const tasks = unlessMissing(() => opendirSync(join(root, 'tasks')));
  if (!tasks) return false;
  try {
    for (let entry = tasks.readSync(); entry; entry = tasks.readSync()) if (isTaskFolder(root, entry.name)) return true;
    return false;
  } finally {
    tasks.closeSync();
  }
}
