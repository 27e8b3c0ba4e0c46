import { appendFileSync, lstatSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { tryGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { readText } from '../../store/read.ts';
import { literal } from '../../workspace/ignore.ts';
import { ownFilesIn } from '../../workspace/measure.ts';
import { gitAside } from '../git.ts';

const LIST_FILE = '.worktreeinclude';

/** Copies in the ignored files that `.worktreeinclude` names, such as `.env`, and gives their paths. */
export async function copyIncluded(root: string, checkout: Repository, origin: Repository): Promise<string[]> {
  const patterns = readText(join(origin.worktree, LIST_FILE));
  if (!patterns) return [];
  // Git would find no pattern in a file of another encoding or with CR line ends, and say nothing.
  const list = join(checkout.git_dir, LIST_FILE);
  writeFileSync(list, patterns);
  const named = await gitAside(origin, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${list}`]);
  const isOwn = ownFilesIn(root, origin);
  const paths = tryGit(origin, ['check-ignore', '-z', '--stdin'], { input: named })
    .stdout.split('\0')
    .filter((path) => path && !isOwn(path) && !lstatSync(join(checkout.worktree, path), { throwIfNoEntry: false }));
  for (const path of paths) {
    await cp(join(origin.worktree, path), join(checkout.worktree, path), { recursive: true, verbatimSymlinks: true });
  }
  // The rule that ignores one in the original may itself be uncommitted.
  appendFileSync(join(checkout.git_dir, 'info/exclude'), `\n${paths.map((path) => `/${literal(path)}\n`).join('')}`);
  return paths;
}
