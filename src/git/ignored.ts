import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { git, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

/** Those of `candidates` that git would ignore under the .gitignore files of `tree`. */
export function ignoredIn(repository: Repository, tree: string, candidates: string[]): string[] {
  if (candidates.length === 0) return [];
  const scratch = mkdtempSync(join(tmpdir(), 'taskgate-'));
  try {
    const paths = git(repository, ['ls-tree', '-r', '-z', '--name-only', tree]).split('\0');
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
