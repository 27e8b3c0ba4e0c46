import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { unlessMissing } from '../core/errors.ts';
import { ancestors, isWithin, type Repository } from '../git/repository.ts';
import { type Confinement, ruleAbove, rulesOf } from './confinement.ts';
import { gitControls } from './git-controls.ts';
import { buildCaches, userSettings } from './home.ts';

export type Scope = {
  repositories: Repository[];
  notebook?: string | undefined;
  /** Paths that stay read-only, such as the workspace's own files. */
  protect: string[];
  /** Where the user's home and caches are; this process's by default. */
  env?: NodeJS.ProcessEnv;
};

/** For authors, checks and setup. Creates the folders that it must grant or guard, where they are missing. */
export function writerConfinement(scope: Scope & { writable: string[] }): Confinement {
  const { repositories, notebook, env = process.env } = scope;
  const roots = existing([notebook, ...repositories.flatMap(foldersOf)]);
  // An author can make a link in a repository, and must not get what it points at on its next run.
  const isPlanted = (path: string): boolean =>
    roots.some((root) => isWithin(root, path)) && existing([path])[0] !== path;
  const chosen = existing(scope.writable.filter((path) => !isPlanted(path)));
  const caches = buildCaches(env);
  const granted = [...roots, ...chosen, ...existing(caches.writable)];
  const guarded = existing([...caches.readOnly, ...userSettings(env)]).filter(
    (path) => ![...roots, ...chosen].includes(path) && granted.some((dir) => isWithin(dir, path)),
  );
  const readOnly = [...existing([...scope.protect, ...repositories.flatMap(gitControls)]), ...guarded];
  return pinned({ writable: granted, readOnly });
}

/** For reviewers, auditors and planners. */
export function readerConfinement({ repositories, notebook, protect }: Scope): Confinement {
  return pinned({
    writable: existing([notebook]),
    readOnly: existing([...protect, ...repositories.flatMap(foldersOf)]),
  });
}

function foldersOf({ worktree, git_dir, common_dir }: Repository): string[] {
  return [worktree, git_dir, common_dir];
}

function existing(paths: (string | undefined)[]): string[] {
  return paths.flatMap((path) => (path && unlessMissing(() => realpathSync.native(path))) || []);
}

/** Lists the writable folders above each path too. Otherwise one could be moved aside and another put in its place. */
function pinned(confinement: Confinement): Confinement {
  const rules = rulesOf(confinement);
  const parents = rules.flatMap(({ path }) => {
    const above = ruleAbove(rules, path);
    return above?.writable ? ancestors(dirname(path)).filter((dir) => isWithin(above.path, dir)) : [];
  });
  return {
    writable: [...new Set([...rules.filter((rule) => rule.writable).map(({ path }) => path), ...parents])],
    readOnly: rules.filter((rule) => !rule.writable).map(({ path }) => path),
  };
}
