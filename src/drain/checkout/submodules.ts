import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasObject } from '../../git/diff.ts';
import { git } from '../../git/git.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { gitAside, snapshotAt } from '../git.ts';
import { removeFolder } from './place.ts';

/** Fills each submodule that the user has checked out from the user's own copy, so no network or login is needed. */
export async function syncSubmodules(checkout: Repository, origin: Repository): Promise<void> {
  if (!existsSync(join(checkout.worktree, '.gitmodules'))) return;
  for (const { path, commit } of gitlinks(git(checkout, ['ls-files', '--stage', '-z']), /^160000 (\w+) \d\t(.+)$/s)) {
    const source = repositoryAt(origin, path);
    const present = repositoryAt(checkout, path);
    if (!source || (present && snapshotAt(present, 'HEAD')?.head === commit)) continue;
    // An author could have changed the settings of the one that is there, so git is never run in it.
    const place = join(checkout.worktree, path);
    await removeFolder(place);
    await gitAside(checkout.worktree, [
      'clone',
      '-q',
      '--shared',
      '--no-checkout',
      '--template=',
      '--',
      source.common_dir,
      place,
    ]);
    await gitAside(place, ['checkout', '-q', '--detach', commit]);
    const made = repositoryAt(checkout, path);
    if (made) await syncSubmodules(made, source);
  }
}

/** Nested repositories that the change points at something which exists only in the private checkout. */
export function unreachableSubmodules(checkout: Repository, origin: Repository, base: string, tree: string): string[] {
  const changes = git(checkout, ['diff-tree', '-r', '-z', '--ignore-submodules=none', base, tree]).replace(
    /(:\d{6} [^\0]+)\0/g,
    '$1\t',
  );
  const isKnown = ({ path, commit }: Gitlink): boolean => {
    const source = repositoryAt(origin, path);
    return !!source && hasObject(source, `${commit}^{commit}`);
  };
  return gitlinks(changes, /^:\d+ 160000 \w+ (\w+) \w\t(.+)$/s)
    .filter((link) => !isKnown(link))
    .map(({ path }) => path);
}

type Gitlink = { path: string; commit: string };

function gitlinks(listing: string, pattern: RegExp): Gitlink[] {
  return listing.split('\0').flatMap((line) => {
    const [, commit, path] = pattern.exec(line) ?? [];
    return commit && path ? { commit, path } : [];
  });
}

function repositoryAt(parent: Repository, path: string): Repository | undefined {
  const found = findRepository(join(parent.worktree, path));
  return found?.worktree === join(parent.worktree, path) ? found : undefined;
}
