import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isWorkspace } from '../workspace/workspace.ts';

const MAX_DEPTH = 3;

/** The workspaces at or under a folder. It follows no link, and does not look inside a workspace. */
export function discover(dir: string, depth = 0): string[] {
  let entries: Dirent[];
  try {
    if (isWorkspace(dir)) return [dir];
    entries = depth < MAX_DEPTH ? readdirSync(dir, { withFileTypes: true }) : [];
  } catch {
    // One folder that cannot be read must not hide the rest.
    return [];
  }
  return entries
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
    .flatMap(({ name }) => discover(join(dir, name), depth + 1));
}
