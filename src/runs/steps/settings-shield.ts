import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isHolder } from '../../admission/holder.ts';
import { readHolds } from '../../admission/ledger.ts';
import { isWithin, type Repository } from '../../git/repository.ts';
import { readTail } from '../../store/read.ts';
import { updateFile } from '../../store/update.ts';
import { makeDirectory } from '../../store/write.ts';
import type { Task } from '../../tasks/task.ts';
import { literal } from '../../workspace/ignore.ts';
import { SETTINGS_FILE } from '../../workspace/own-files.ts';

const PLACEHOLDER = '# Every key is optional. Left as it is, this file is removed when the running task ends.\n';

/**
 * For as long as an author works in the workspace's own repository. A sandbox can protect only a file that exists, so
 * a missing taskgate.yaml gets a placeholder. And git ignores the file, or the author's `git add -A` would commit it.
 */
export async function shieldSettings(root: string, repository: Repository): Promise<void> {
  const { path, block } = exclusion(root, repository);
  if (!readTail(path, Infinity).text.includes(block)) {
    makeDirectory(dirname(path));
    await updateFile(path, (text = '') => text.replace(/[^\n]$/, '$&\n') + block);
  }
  if (!existsSync(join(root, SETTINGS_FILE))) writeFileSync(join(root, SETTINGS_FILE), PLACEHOLDER, { flag: 'wx' });
}

/** Call it before the task's hold is released. After that, the shield may be the next task's. */
export async function unshieldSettings(task: Task, repository: Repository): Promise<void> {
  const { root } = task;
  const { path, block } = exclusion(root, repository);
  if (!isWithin(repository.worktree, root) || !readTail(path, Infinity).text.includes(block)) return;
  if (readHolds(repository).some(({ holder }) => !isHolder(task, holder, repository))) return;
  const { text, whole } = readTail(join(root, SETTINGS_FILE), PLACEHOLDER.length);
  if (whole && text === PLACEHOLDER) rmSync(join(root, SETTINGS_FILE), { force: true });
  await updateFile(path, (content) => content?.replaceAll(block, ''));
}

function exclusion(root: string, { worktree, common_dir }: Repository): { path: string; block: string } {
  const pattern = literal(join('/', relative(worktree, root), SETTINGS_FILE));
  return { path: join(common_dir, 'info/exclude'), block: `# taskgate, while a task runs\n${pattern}\n` };
}
