import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { git, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

const MAX_NAMED = 200;

/** Those of `candidates` that git would ignore under the .gitignore files of `tree`. */
export function ignoredIn(repository: Repository, tree: string, candidates: string[]): string[] {
  if (candidates.length === 0) return [];
  const scratch = mkdtempSync(join(tmpdir(), 'taskgate-'));
  try {
    const listing = ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--name-only', tree, '--', ...ruleFiles(candidates)];
    const paths = git(repository, listing).split('\0');
    for (const path of paths.filter((path) => basename(path) === '.gitignore' && !path.split('/').includes('..'))) {
      mkdirSync(join(scratch, dirname(path)), { recursive: true });
      writeFileSync(join(scratch, path), tryGit(repository, ['cat-file', 'blob', `${tree}:${path}`]).stdout);
    }
    const input = candidates.map((path) => `./${path}\0`).join('');
    const args = ['check-ignore', '--no-index', '-z', '--stdin'];
    const { stdout } = tryGit({ ...repository, worktree: scratch }, args, { input });
    return stdout.split('\0').flatMap((path) => path.slice(2) || []);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** What git ignores in a checkout. A folder that is ignored whole is named once. */
export function ignoredOnDisk(repository: Repository): string[] {
  const args = [
    'status',
    '--porcelain',
    '-z',
    '--ignored=matching',
    '-unormal',
    '--no-renames',
    '--ignore-submodules=all',
  ];
  return git(repository, args)
    .split('\0')
    .flatMap((line) => (line.startsWith('!! ') ? line.slice(3) : []));
}

/** The .gitignore files that could apply. None are named if there are too many, and then the whole tree is listed. */
function ruleFiles(candidates: string[]): string[] {
  const files = new Set<string>();
  for (const path of candidates)
    for (let dir = path; dir !== '.'; dir = dirname(dir)) files.add(join(dirname(dir), '.gitignore'));
  return files.size <= MAX_NAMED ? [...files] : [];
}
