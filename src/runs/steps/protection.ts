import { mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unlessMissing } from '../../core/errors.ts';
import { isWithin } from '../../git/repository.ts';
import type { Confinement } from '../../sandbox/confinement.ts';
import { readerConfinement, writerConfinement } from '../../sandbox/policy.ts';
import { namesUnderTasks } from '../../tasks/folders.ts';
import {
  isProjectFolder,
  isTaskFolder,
  PROJECTS_DIR,
  SETTINGS_FILE,
  STATE_DIR,
  TASK_FOLDER,
} from '../../workspace/own-files.ts';
import { PREFERENCES_FILE } from '../prompts/shared.ts';
import { type Plan, writes } from '../records/launch.ts';
import { shieldSettings } from './settings-shield.ts';

/** Each protected path is a mount, and mounts get slower with their number. */
const MAX_SINGLE_TASKS = 100;

/** What one run may write. A reviewer, and anything in a read-only launch, may write only its notebook. */
export async function confinementFor(
  root: string,
  plan: Plan,
  role: 'writer' | 'reader',
  notebook?: string,
): Promise<Confinement> {
  const { repositories, settings } = plan;
  if (role === 'reader' || !writes(plan)) return readerConfinement({ repositories, notebook, protect: [root] });

  const given = [...Object.values(settings.prompts), plan.application?.path ?? []]
    .flat()
    .map((path) => resolve(root, path));
  const home = repositories.find(({ worktree }) => isWithin(worktree, root));
  if (!home)
    return writerConfinement({ repositories, notebook, protect: [root, ...given], writable: settings.writable });

  await shieldSettings(root, home);
  mkdirSync(join(root, STATE_DIR), { recursive: true });
  const tasks = splitTasksFolder(root);
  const projects = namesIn(join(root, PROJECTS_DIR)).filter((name) => isProjectFolder(root, name));
  const own = [
    SETTINGS_FILE,
    STATE_DIR,
    PREFERENCES_FILE,
    ...tasks.own,
    ...projects.map((name) => join(PROJECTS_DIR, name)),
  ];
  return writerConfinement({
    repositories,
    notebook,
    protect: [...own.map((path) => join(root, path)), ...given],
    writable: [...settings.writable, ...tasks.source.map((path) => join(root, path))],
  });
}

/** Protects all of tasks/ where it can, which covers tasks added during the run. The user's source there stays writable. */
function splitTasksFolder(root: string): { own: string[]; source: string[] } {
  const names = namesUnderTasks(root);
  const isMany = names.length > MAX_SINGLE_TASKS;
  const isOwn = (name: string): boolean => (isMany ? TASK_FOLDER.test(name) : isTaskFolder(root, name));
  const source = names
    .filter((name) => !isOwn(name) && !/^(\.|USER_PREFERENCES\.)/.test(name))
    .map((name) => `tasks/${name}`);
  if (source.length === 0 || isMany) return { own: ['tasks'], source };
  return { own: names.filter(isOwn).map((name) => `tasks/${name}`), source: [] };
}

function namesIn(dir: string): string[] {
  return unlessMissing(() => readdirSync(dir)) ?? [];
}
