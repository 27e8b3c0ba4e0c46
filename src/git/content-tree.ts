import { copyFileSync, lstatSync, mkdirSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unlessMissing } from '../core/errors.ts';
import { git, tryGit } from './git.ts';
import { findNested, type Repository } from './repository.ts';
import { pathOnDisk, pathText, readStatus, type Status } from './status.ts';

export type TreeOptions = {
  excludes(path: string): boolean;
  /** Whether to store the tree in the repository, for a later diff. Without it, nothing there is written. */
  keep: boolean;
};

/** Applied to the index, or to the tree of the commit `from`. */
type Edits = { from?: string; remove: string[]; add: string[]; gitlinks: string[] };

/** The tree that `git add -A && git write-tree` would give, built without touching the user's index. */
export function contentTree(
  repository: Repository,
  status: Status,
  options: TreeOptions,
  config: string[] = [],
): { tree: string; headTree: string | null; statusSeesAll: boolean } {
  const { excluded, hidden, submodules } = readIndex(repository, options, config);
  const nested = [...submodules, ...status.untracked.filter(isFolder).map((path) => path.slice(0, -1))];
  const dirty = [...status.modified, ...status.untracked.filter((path) => !isFolder(path)), ...hidden];
  const gitlinks = nested.flatMap((path) => nestedContent(repository, path, options.keep) ?? []);
  // Git refuses to look for a deleted file whose folder has become a symbolic link.
  const settled = new Set([...status.deleted, ...gitlinks.map((line) => line.slice(line.indexOf('\t') + 1))]);
  const remove = [...excluded, ...hidden, ...status.deleted];
  const edits = { remove, add: dirty.filter((path) => !settled.has(path)), gitlinks };
  const headTree = status.head && git(repository, ['rev-parse', `${status.head}^{tree}`]).trim();
  const isHead = status.staged.length === 0 && Object.values(edits).every((paths) => paths.length === 0);
  return {
    tree: isHead && headTree ? headTree : writeTree(repository, edits, options.keep, config),
    headTree,
    statusSeesAll: hidden.length === 0 && nested.length === 0,
  };
}

/** A commit's tree less the excluded paths, stored in the repository. */
export function commitTree(repository: Repository, commit: string, excludes: TreeOptions['excludes']): string {
  const paths = git(repository, ['ls-tree', '-r', '-z', '--name-only', commit], { encoding: 'latin1' }).split('\0');
  const remove = paths.filter((path) => path && excludes(pathText(path)));
  return writeTree(repository, { from: commit, remove, add: [], gitlinks: [] }, true, []);
}

const isFolder = (path: string): boolean => path.endsWith('/');

function readIndex(
  repository: Repository,
  { excludes }: TreeOptions,
  config: string[],
): Record<'excluded' | 'hidden' | 'submodules', string[]> {
  const listing = git(repository, [...config, 'ls-files', '--stage', '-v', '-z'], { encoding: 'latin1' });
  const found = { excluded: [] as string[], hidden: [] as string[], submodules: [] as string[] };
  for (const line of listing.split('\0').slice(0, -1)) {
    const path = line.slice(line.indexOf('\t') + 1);
    if (excludes(/[\x80-\xff]/.test(path) ? pathText(path) : path)) found.excluded.push(path);
    else if (line.startsWith('160000', 2)) found.submodules.push(path);
    // assume-unchanged and skip-worktree hide an edit from `git status`. Only a sparse checkout's gaps are no edit.
    else if (line[0] === 'h' || (/^s/i.test(line) && unlessMissing(() => lstatSync(pathOnDisk(repository, path))))) {
      found.hidden.push(path);
    }
  }
  return found;
}

/** A repository inside this one is linked by its HEAD, or by the tree of its files once they differ from that. */
function nestedContent(parent: Repository, path: string, keep: boolean): string | undefined {
  const repository = findNested(parent, pathText(path));
  if (!repository) return undefined;
  const config = withoutFilters(repository);
  const status = readStatus(repository, config);
  const options = { excludes: () => false, keep: keep && repository.nested === 'inside' };
  const { tree, headTree } = contentTree(repository, status, options, config);
  return `160000 ${tree === headTree ? status.head : tree}\t${path}`;
}

/** An author can create a nested repository, and git would run its filters outside the sandbox. */
function withoutFilters(repository: Repository): string[] {
  const { stdout } = tryGit(repository, ['config', '--name-only', '--get-regexp', '^filter\\.']);
  const keys = stdout.split('\n').filter(Boolean);
  return keys.map((key) => `--config-env=${key}=TASKGATE_EMPTY`);
}

function writeTree(repository: Repository, edits: Edits, keep: boolean, config: string[]): string {
  const scratch = mkdtempSync(join(tmpdir(), 'taskgate-'));
  try {
    const env: Record<string, string> = { GIT_INDEX_FILE: copyIndex(repository, scratch) };
    if (!keep) {
      env.GIT_OBJECT_DIRECTORY = join(scratch, 'objects');
      mkdirSync(env.GIT_OBJECT_DIRECTORY);
    }
    const run = (args: string[], lines: string[] = []): string => {
      const input = Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1');
      const settings = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false', '-c', 'core.bigFileThreshold=8m'];
      return git(repository, [...config, ...settings, ...args], { env, input });
    };
    const update = (lines: string[], ...flags: string[]): unknown =>
      lines.length > 0 && run(['update-index', '-z', ...flags], lines);
    if (edits.from) run(['read-tree', edits.from]);
    update(edits.remove, '--force-remove', '--stdin');
    update(edits.add, '--add', '--remove', '--replace', ...(keep ? [] : ['--info-only']), '--stdin');
    update(edits.gitlinks, '--index-info');
    return run(['write-tree', '--missing-ok']).trim();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function copyIndex({ git_dir }: Repository, scratch: string): string {
  const [original, copy] = [join(git_dir, 'index'), join(scratch, 'index')];
  const stats = statSync(original, { throwIfNoEntry: false });
  if (!stats) return copy;
  copyFileSync(original, copy);
  // Git rereads files as new as the index. A fresher copy would make it trust their stale entries.
  const seconds = Math.floor(stats.mtimeMs / 1000);
  utimesSync(copy, seconds, seconds);
  return copy;
}
