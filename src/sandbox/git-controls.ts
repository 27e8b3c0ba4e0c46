import { type Dirent, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unlessMissing } from '../core/errors.ts';
import { tryGit } from '../git/git.ts';
import { isWithin, type Repository } from '../git/repository.ts';
import { places } from './home.ts';

type Setting = { file: string; key: string; value: string };

/** The paths that decide what git runs or ignores, and who holds the repository. Some may not exist. */
export function gitControls(repository: Repository): string[] {
  const { worktree, git_dir, common_dir } = repository;
  const settings = gitSettings(repository);
  const pathsIn = (key: RegExp, base: (setting: Setting) => string): string[] =>
    settings
      .filter((setting) => key.test(setting.key) && setting.value)
      .map((setting) => resolve(base(setting), setting.value.replace(/^~\//, `${places(process.env).home}/`)));
  const hooks = pathsIn(/^core\.hookspath$/, () => worktree).filter((dir) => dir !== worktree);
  const includes = pathsIn(/^include(if\..*)?\.path$/, ({ file }) => dirname(file));
  const modules = [...new Set([git_dir, common_dir])].flatMap(submoduleDirs);

  // Only what exists can be made read-only. Git takes no notice of an empty folder or an empty config file.
  const folders = [...hooks, ...[common_dir, ...modules].flatMap((dir) => [`${dir}/hooks`, `${dir}/info`])];
  const inReach = (path: string): boolean => isWithin(worktree, path) || isWithin(common_dir, path);
  for (const dir of folders.filter((dir) => inReach(dir) && !existsSync(dir))) mkdirSync(dir, { recursive: true });
  if (settings.some(({ key }) => key === 'extensions.worktreeconfig')) {
    writeFileSync(join(git_dir, 'config.worktree'), '', { flag: 'a' });
  }

  return [
    ...folders,
    ...folders.flatMap((dir) =>
      entriesOf(dir).flatMap((entry) => (entry.isSymbolicLink() ? join(dir, entry.name) : [])),
    ),
    ...includes,
    ...[git_dir, common_dir, ...modules].flatMap((dir) => [`${dir}/config`, `${dir}/config.worktree`]),
    ...modules.flatMap(pointerTo),
    `${common_dir}/taskgate`,
    `${common_dir}/worktrees`,
    ...(git_dir === join(worktree, '.git') ? [] : [`${worktree}/.git`]),
    ...(git_dir === common_dir
      ? []
      : [`${git_dir}/commondir`, `${git_dir}/gitdir`, `${common_dir}/HEAD`, `${common_dir}/index`]),
  ];
}

function gitSettings(repository: Repository): Setting[] {
  const { stdout } = tryGit(repository, ['config', '--list', '--show-origin', '-z']);
  return [...stdout.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].flatMap(([, origin = '', key = '', value = '']) =>
    origin.startsWith('file:') ? { file: resolve(repository.worktree, origin.slice(5)), key, value } : [],
  );
}

export function submoduleDirs(gitDir: string): string[] {
  const search = (dir: string): string[] =>
    existsSync(join(dir, 'HEAD'))
      ? [dir, ...submoduleDirs(dir)]
      : entriesOf(dir)
          .filter((entry) => entry.isDirectory())
          .flatMap((entry) => search(join(dir, entry.name)));
  return search(join(gitDir, 'modules'));
}

/** The `.git` file in a submodule's checkout. */
function pointerTo(moduleDir: string): string[] {
  const config = unlessMissing(() => readFileSync(join(moduleDir, 'config'), 'utf8')) ?? '';
  const checkout = /^\s*worktree = "?(.+?)"?$/m.exec(config)?.[1];
  return checkout ? [resolve(moduleDir, checkout, '.git')] : [];
}

function entriesOf(dir: string): Dirent[] {
  return unlessMissing(() => readdirSync(dir, { withFileTypes: true })) ?? [];
}
