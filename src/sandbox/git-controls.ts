import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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
    ...includes,
    ...[git_dir, common_dir, ...modules].flatMap((dir) => [`${dir}/config`, `${dir}/config.worktree`]),
    `${common_dir}/taskgate`,
    `${common_dir}/worktrees`,
    ...(git_dir === join(worktree, '.git') ? [] : [`${worktree}/.git`]),
    ...(git_dir === common_dir
      ? []
      : [`${git_dir}/commondir`, `${git_dir}/gitdir`, `${common_dir}/HEAD`, `${common_dir}/index`]),
  ];
}

/**
 * A `commondir` file makes git read its config and hooks from another folder. Git puts one only in a linked worktree's
 * folder, and a name that does not exist cannot be made read-only, so call this after every confined writer.
 */
export function removeGitRedirects({ git_dir, common_dir }: Repository): void {
  for (const dir of [common_dir, ...[git_dir, common_dir].flatMap(submoduleDirs)]) {
    rmSync(join(dir, 'commondir'), { force: true, recursive: true });
  }
}

function gitSettings(repository: Repository): Setting[] {
  const { stdout } = tryGit(repository, ['config', '--list', '--show-origin', '-z']);
  return [...stdout.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].flatMap(([, origin = '', key = '', value = '']) =>
    origin.startsWith('file:') ? { file: resolve(repository.worktree, origin.slice(5)), key, value } : [],
  );
}

function submoduleDirs(gitDir: string): string[] {
  const search = (dir: string): string[] =>
    existsSync(join(dir, 'HEAD'))
      ? [dir, ...submoduleDirs(dir)]
      : (unlessMissing(() => readdirSync(dir, { withFileTypes: true })) ?? [])
          .filter((entry) => entry.isDirectory())
          .flatMap((entry) => search(join(dir, entry.name)));
  return search(join(gitDir, 'modules'));
}
