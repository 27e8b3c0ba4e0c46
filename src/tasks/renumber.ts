import { tryGit } from '../git/git.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { updateFile } from '../store/update.ts';
import { folderName } from './create.ts';
import { foldersNumbered } from './folders.ts';
import { writeFrontmatter } from './frontmatter.ts';
import { moveTask } from './move.ts';
import { allRows, type Row } from './rows.ts';
import {
  locate,
  parseTaskFile,
  readTask,
  readTaskFile,
  type Task,
  type TaskFile,
  type TaskLocation,
  taskPath,
} from './task.ts';
import { mendedIdentity, type TaskChange, updateTask, writtenValue } from './update.ts';

type Move = { from: number; oldFolder: string; to: number; folder: string };

/**
 * Gives a new number to the younger of two tasks that share one, and repoints the edges that meant it. Its task.md
 * keeps the old `id` and `slug` until the end, so that a repair that was interrupted is finished by the next.
 */
export async function renumberTwins(
  root: string,
  actor: string,
  isBusy: (folder: string) => Promise<boolean>,
): Promise<{ fixed: string[]; notes: string[] }> {
  const readable = (): Row[] => allRows({ root }).filter(({ status }) => status !== 'unknown');
  const age = ({ slug }: Row): string => `${readTask(locate(root, slug)).created_at ?? ''} ${slug}`;
  const twins = readable().filter(({ id }, index, rows) => rows[index - 1]?.id === id || rows[index + 1]?.id === id);
  twins.sort((a, b) => a.id - b.id || (age(a) < age(b) ? -1 : 1));
  for (const [index, { id, slug }] of twins.entries()) {
    if (twins[index - 1]?.id !== id || (await isBusy(slug))) continue;
    // A hand-written task may have no slug yet, and the old one is the record of this move.
    await updateFile(taskPath(locate(root, slug)), (text) => withSlug(locate(root, slug), text));
    await moveTask(locate(root, slug), (free) => folderName(free, slug.replace(/^\d+-/, '')));
  }

  const files = readable().map(({ slug }) => readTaskFile(locate(root, slug)));
  const moves = files.flatMap(moveOf);
  const notes: string[] = [];
  const fixed = moves.map(({ oldFolder, folder }) => `${oldFolder} is now ${folder}`);
  for (const file of moves.length > 0 ? files : []) {
    const change = repointed(file, moves, notes);
    if (!change) continue;
    await updateTask(file.task, actor, change, { reason: 'a task was renumbered' });
    fixed.push(`${file.task.folder} follows the new number`);
  }
  for (const file of files.filter((file) => Object.keys(mendedIdentity(file)).length > 0)) {
    await updateTask(file.task, actor, () => ({}), { reason: `its folder is now ${file.task.folder}` });
    if (moveOf(file).length === 0) fixed.push(`${file.task.folder} has the id and slug of its folder`);
  }
  return { fixed, notes };
}

function withSlug(location: TaskLocation, text: string | undefined): string | undefined {
  const file = parseTaskFile(location, text);
  return writtenValue(file, 'slug') === location.folder
    ? undefined
    : writeFrontmatter(file.frontmatter, { slug: location.folder });
}

function moveOf(file: TaskFile): Move[] {
  const { task } = file;
  const oldFolder = `${writtenValue(file, 'slug')}`;
  const from = Number.parseInt(oldFolder, 10);
  const sameName = oldFolder.replace(/^\d+/, '') === task.folder.replace(/^\d+/, '');
  return sameName && from !== task.id ? [{ from, oldFolder, to: task.id, folder: task.folder }] : [];
}

function repointed(file: TaskFile, moves: Move[], notes: string[]): ((task: Task) => TaskChange) | undefined {
  const { task } = file;
  const repository = findRepository(task.root);
  const target = (key: string, id: number | null): number | undefined => {
    const candidates = moves.filter(({ from }) => from === id);
    if (id === null || candidates.length === 0) return undefined;
    const names = [...candidates.map(({ oldFolder }) => oldFolder), ...foldersNumbered(task.root, id)];
    const meant = repository ? foldersWhenWritten(repository, file, key, id, names) : [];
    if (meant.length === 1) return candidates.find(({ oldFolder }) => oldFolder === meant[0])?.to;
    notes.push(
      `${task.folder}: ${key} still names ${id}. Change it if it meant ${candidates.map(({ folder }) => folder).join(' or ')}.`,
    );
    return undefined;
  };
  const blockers = new Map(task.blocked_by.map((id) => [id, target('blocked_by', id) ?? id]));
  const [parent, discovered_from] = [target('parent', task.parent), target('discovered_from', task.discovered_from)];
  const changed = parent ?? discovered_from ?? [...blockers].find(([from, to]) => from !== to);
  if (changed === undefined) return undefined;
  return ({ blocked_by }) => ({ parent, discovered_from, blocked_by: blocked_by.map((id) => blockers.get(id) ?? id) });
}

/** An edge means the task that had its number in the commit that wrote it. */
function foldersWhenWritten(
  repository: Repository,
  file: TaskFile,
  key: string,
  id: number,
  names: string[],
): string[] {
  const { task, frontmatter } = file;
  const { start = 0, end = 0 } = frontmatter.entries.find((entry) => entry.key === key) ?? {};
  const offset = frontmatter.lines.slice(start, end).findIndex((line) => new RegExp(`\\b0*${id}\\b`).test(line));
  const line = frontmatter.firstLine + start + offset;
  // If this task was itself just moved, git still knows it by its old name.
  const committedPath = taskPath(locate(task.root, moveOf(file)[0]?.oldFolder ?? task.folder));
  const blame = ['blame', '--porcelain', '--no-textconv', `-L${line},${line}`, '--contents', taskPath(task)];
  const commit = tryGit(repository, [...blame, '--', committedPath]).stdout.split(' ')[0];
  const existed = (name: string): boolean =>
    tryGit(repository, ['ls-tree', `${commit}`, '--', locate(task.root, name).dir]).stdout !== '';
  return commit ? names.filter(existed) : [];
}
