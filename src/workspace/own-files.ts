import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const SETTINGS_FILE = 'taskgate.yaml';
export const STATE_DIR = '.state';
export const PROJECTS_DIR = 'data/projects';

/** A number, a dash and a slug. A folder named after a date is not a task. */
export const TASK_FOLDER = /^(?!\d{4}-\d\d-\d\d$)(\d+)-/;

export function isTaskFolder(root: string, name: string): boolean {
  return TASK_FOLDER.test(name) && existsSync(`${root}/tasks/${name}/task.md`);
}

export function isProjectFolder(root: string, name: string): boolean {
  return existsSync(join(root, PROJECTS_DIR, name, 'project.md'));
}

/** Whether a path, relative to the root, is the workspace's own. Anything else under tasks/ or data/ is the user's. */
export function isOwnFile(root: string, path: string): boolean {
  const [top, second = '', third = ''] = path.split('/');
  if (top === 'tasks') return isTaskFolder(root, second);
  if (top === 'data') return second === 'projects' && isProjectFolder(root, third);
  return top === STATE_DIR || path === SETTINGS_FILE;
}
