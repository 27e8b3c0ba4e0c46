import { existsSync } from 'node:fs';
import { foldersNumbered, numberedFolders } from '../tasks/folders.ts';
import { locate, type TaskLocation } from '../tasks/task.ts';
import { readCache, versionOf, writeCache } from '../workspace/cache.ts';
import { STATE_DIR } from '../workspace/own-files.ts';
import { OLD_LEDGER, unsettledScopes } from './ledger.ts';

const CACHE = 'task-agent-ledgers';
/** Below this many tasks, looking in each is as quick as reading a cache. */
const WORTH_CACHING = 200;

/** `count` folders, numbered up to `through`, were searched when tasks/ had this `version`. */
type Search = { version: number | null; through: number; count: number; found: number[] };

/** The tasks whose old ledger has an unsettled scope. In a large workspace, each folder is searched only once. */
export function unsettledTasks(root: string): TaskLocation[] {
  // task-agent writes its index whenever it is used, and may then have opened a scope in any task.
  const key = String(versionOf(`${root}/${STATE_DIR}/tasks-index.db`));
  const saved = key === 'NaN' ? undefined : readCache(root, CACHE, key);
  const earlier: Search | undefined = saved ? JSON.parse(saved) : undefined;
  const { suspects, ...extent } = suspectsSince(root, earlier);
  const tasks = suspects
    .filter((folder) => existsSync(`${root}/tasks/${folder}/${OLD_LEDGER}`))
    .sort()
    .map((folder) => locate(root, folder))
    .filter((task) => unsettledScopes(task).length > 0);
  const search = JSON.stringify({ ...extent, found: [...new Set(tasks.map(({ id }) => id))] });
  if (extent.count >= WORTH_CACHING && search !== saved) writeCache(root, CACHE, key, search);
  return tasks;
}

function suspectsSince(root: string, earlier: Search | undefined): Omit<Search, 'found'> & { suspects: string[] } {
  const version = versionOf(`${root}/tasks`);
  const known = earlier?.found.flatMap((id) => foldersNumbered(root, id)) ?? [];
  if (earlier?.version === version) return { version, through: earlier.through, count: earlier.count, suspects: known };
  const folders = numberedFolders(root);
  const newer = folders.filter((folder) => Number.parseInt(folder, 10) > (earlier?.through ?? 0));
  const hasOnlyGrown = folders.length - newer.length === earlier?.count;
  const through = Number.parseInt(folders[0] ?? '0', 10);
  return { version, through, count: folders.length, suspects: hasOnlyGrown ? [...known, ...newer] : folders };
}
