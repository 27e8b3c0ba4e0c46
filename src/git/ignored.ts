import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { changesIfStored } from './diff.ts';
import { git, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

/** Files that `to` has and `from` ignored. Such a file, a `.env` say, may well have been there all along. */
export function unignoredBetween(repository: Repository, from: string, to: string): string[] {
  const added = changesIfStored(repository, from, to).flatMap(({ status, path }) => (status === 'A' ? path : []));
  if (added.length === 0) return [];
  const scratch = mkdtempSync(join(tmpdir(), 'taskgate-'));
  try {
    const paths = git(repository, ['ls-tree', '-r', '-z', '--name-only', from]).split('\0');
    for (const path of paths.filter((path) => basename(path) === '.gitignore' && !path.split('/').includes('..'))) {
      mkdirSync(join(scratch, dirname(path)), { recursive: true });
      writeFileSync(join(scratch, path), tryGit(repository, ['cat-file', 'blob', `${from}:${path}`]).stdout);
    }
    const input = added.map((path) => `./${path}\0`).join('');
    const args = ['check-ignore', '--no-index', '-z', '--stdin'];
    const { stdout } = tryGit({ ...repository, worktree: scratch }, args, { input });
    return stdout.split('\0').flatMap((path) => path.slice(2) || []);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
