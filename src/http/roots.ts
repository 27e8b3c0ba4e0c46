import { TaskgateError } from '../core/errors.ts';
import { findRepository, mainCheckout } from '../git/repository.ts';
import { findWorkspace, type Location, requireWorkspace } from '../workspace/workspace.ts';
import { discover } from './discover.ts';

const REDISCOVER_MS = 5000;

export type Sources = { workspace?: string[] | undefined; discover?: string[] | undefined };

/** The roots to serve, the default first. A root keeps its place while it exists, so that names do not shift. */
export function rootsFrom(sources: Sources, location: Location): () => string[] {
  const real = (root: string, flag: string): string => {
    try {
      return requireWorkspace({ ...location, root }).root;
    } catch {
      throw new TaskgateError('workspace_not_found', `${flag} names ${root}, which does not exist. Check the path.`);
    }
  };
  const listed = (sources.workspace ?? []).map((dir) => real(dir, '--workspace'));
  const folders = (sources.discover ?? []).map((dir) => real(dir, '--discover'));
  if (location.root || listed.length + folders.length === 0) listed.unshift(...current(location));

  let [found, foundAt]: [string[], number] = [[], Number.NEGATIVE_INFINITY];
  return () => {
    if (performance.now() - foundAt > REDISCOVER_MS) {
      const now = folders.flatMap((dir) => discover(dir));
      found = [...new Set([...found.filter((root) => now.includes(root)), ...now])];
      foundAt = performance.now();
    }
    return [...listed, ...found];
  };
}

/** A repository with no task yet is served too, so that the first one can be added from the board. */
function current(location: Location): string[] {
  const workspace = findWorkspace(location);
  if (workspace) return [workspace.root];
  const repository = findRepository(location.cwd);
  return repository ? [mainCheckout(repository)] : [];
}
