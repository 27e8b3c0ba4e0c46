import { relative } from 'node:path';
import { isWithin, mainCheckout, type Repository } from '../git/repository.ts';
import { type Snapshot, takeSnapshot } from '../git/snapshot.ts';
import { isOwnFile } from './own-files.ts';

/** A repository's snapshot, less the own files of the workspace at `root`. */
export function measure(
  root: string,
  repository: Repository,
  options: { keep: boolean; known?: Snapshot | undefined },
): Snapshot {
  return takeSnapshot(repository, { ...options, excludes: ownFilesIn(root, repository) });
}

/** Tells the workspace's own files among a repository's paths. A linked worktree's copies of them count too. */
export function ownFilesIn(root: string, repository: Repository): (path: string) => boolean {
  const place = placeIn(root, repository);
  if (place === undefined) return () => false;
  const prefix = place && `${place}/`;
  return (path) => path.startsWith(prefix) && isOwnFile(root, path.slice(prefix.length));
}

/** Where the workspace lies in a repository: '' at its top, undefined outside it. */
export function placeIn(root: string, repository: Repository): string | undefined {
  const checkout = [repository.worktree, mainCheckout(repository)].find((dir) => isWithin(dir, root));
  return checkout && relative(checkout, root);
}
