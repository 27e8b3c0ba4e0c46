import { lstatSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { unlessMissing } from '../core/errors.ts';
import type { Repository } from '../git/repository.ts';
import { submoduleDirs } from './git-controls.ts';

/**
 * A sandbox cannot guard a name that is absent or a symbolic link, so those among git's are noted before a confined
 * writer runs and put back after it. A new `commondir` would have git read its config and hooks from another folder.
 */
export const Seal = z.array(z.object({ path: z.string(), link: z.nullable(z.string()) }));
export type Seal = z.output<typeof Seal>;

export function sealOf(repositories: Repository[]): Seal {
  const gitDirs = repositories.flatMap(({ common_dir }) => [common_dir, ...submoduleDirs(common_dir)]);
  const links = [
    ...repositories.map(({ worktree }) => join(worktree, '.git')),
    ...gitDirs.flatMap((dir) => ['hooks', 'info', 'config'].map((name) => join(dir, name))),
  ];
  return [
    ...gitDirs
      .map((dir) => join(dir, 'commondir'))
      .flatMap((path) => (linkAt(path) === null ? { path, link: null } : [])),
    ...links.flatMap((path) => {
      const link = linkAt(path);
      return link ? { path, link } : [];
    }),
  ];
}

/** What took a name's place is moved aside, where git does not look, in case the user put it there. */
export function restoreSeal(seal: Seal): void {
  for (const { path, link } of seal) {
    const found = linkAt(path);
    if (found === link) continue;
    if (found !== null) renameSync(path, `${path}.refused-${Date.now()}`);
    if (link) unlessMissing(() => symlinkSync(link, path));
  }
}

/** A link's target; null if nothing is there, and undefined for anything else. */
function linkAt(path: string): string | null | undefined {
  const stats = unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
  if (!stats) return null;
  return stats.isSymbolicLink() ? readlinkSync(path) : undefined;
}
