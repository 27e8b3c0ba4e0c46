import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { isTaskFolder, TASK_FOLDER } from '../workspace/own-files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { foldersNumbered } from './folders.ts';
import { allRows } from './rows.ts';
import { locate, type TaskLocation } from './task.ts';

export const UID = /^[0-9a-f]{8}-?([0-9a-f]{4}-?){3}[0-9a-f]{12}$/i;

/** Finds a task by its number, folder name (an old one too), path or uid. Creates nothing. */
export function resolveTask(workspace: Workspace, ref: string | number, cwd?: string): TaskLocation {
  const { root } = workspace;
  const [folder, ...others] = matches(workspace, String(ref).trim(), cwd ?? root);
  if (folder === undefined) {
    throw new TaskgateError(
      'task_not_found',
      `No task "${oneLine(`${ref}`)}" in ${root}. Run \`taskgate list\` to see them.`,
    );
  }
  if (others.length === 0) return locate(root, folder);
  throw new TaskgateError(
    'ambiguous_task',
    `"${ref}" names ${[folder, ...others].join(' and ')}. Use a folder name, or renumber with \`taskgate check --fix\`.`,
  );
}

function matches(workspace: Workspace, ref: string, cwd: string): string[] {
  const { root } = workspace;
  if (/^#?\d{1,15}$/.test(ref)) return foldersNumbered(root, Number(ref.replace('#', '')));
  if (UID.test(ref)) return allRows(workspace).flatMap(({ uid, slug }) => (uid === ref.toLowerCase() ? [slug] : []));
  const name = /\/|^\.\.?$|^task\.md$/.test(ref) ? folderOnPath(root, ref, cwd) : ref;
  if (name === undefined || name.includes('\0') || !TASK_FOLDER.test(name)) return [];
  return isTaskFolder(root, name) ? [name] : foldersNumbered(root, Number.parseInt(name, 10));
}

/** A path is tried from the current folder, then from the root. It must lead into this workspace's tasks/. */
function folderOnPath(root: string, ref: string, cwd: string): string | undefined {
  const real = (path: string): string | undefined => unlessMissing(() => realpathSync.native(path));
  const tasks = ref.includes('\0') ? undefined : real(`${root}/tasks`);
  const dirs = [cwd, root].map((base) => resolve(base, ref).replace(/\/task\.md$/, ''));
  const dir = tasks && dirs.find((path) => real(dirname(path)) === tasks);
  return dir && basename(dir);
}
