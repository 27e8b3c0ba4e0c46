import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, TaskgateError, unlessMissing } from '../core/errors.ts';
import { LOST, untilWon } from '../store/race.ts';
import { draftPath, makeDirectory, syncDirectory, writeSynced } from '../store/write.ts';
import { CENSUS_FILE, type Census, leaveCensus, takeCensus } from '../workspace/census.ts';
import { ignoreOwnFiles } from '../workspace/ignore.ts';
import { TASK_FOLDER } from '../workspace/own-files.ts';

export type NewFolder = { name: string; files: Record<string, string> };

export type Turn = {
  freeId: number;
  draft: string;
  /** Keeps folders out of git before they appear. */
  announce(folders: string[]): void;
};

/**
 * Adds folders to tasks/, all or none, under numbers that nobody else gets. `build` is given the first free number,
 * and is asked again after a lost race.
 */
export function publishFolders(root: string, build: (firstId: number) => NewFolder[]): Promise<void> {
  const tasks = join(root, 'tasks');
  return withNextNumber(root, ({ freeId, draft, announce }) => {
    const folders = build(freeId);
    announce(folders.map(({ name }) => name));
    for (const { name, files } of folders) {
      if (existsSync(join(tasks, name)))
        throw new TaskgateError('duplicate_slug', `tasks/${name} is in the way. Move it.`);
      mkdirSync(join(draft, name));
      for (const [file, text] of Object.entries(files)) writeSynced(join(draft, name, file), text);
      syncDirectory(join(draft, name));
    }
    if (folders.length > 1) {
      // From this rename on the batch counts: if we die while moving it out, the next writer finishes.
      syncDirectory(draft);
      renameSync(draft, join(tasks, '.add/batch'));
      for (const dir of [join(tasks, '.add'), tasks]) unlessMissing(() => syncDirectory(dir));
      finishBatch(root);
    } else {
      for (const { name } of folders) renameSync(join(draft, name), join(tasks, name));
      syncDirectory(tasks);
    }
    return folders.map(({ name }) => name);
  });
}

/**
 * A writer makes its draft folder, takes away every other, and only then looks for a free number. `commit` must
 * publish by a rename through the draft, which fails for a writer that was overtaken, however long it was paused. It
 * returns the folders that it added, if it changed nothing else.
 */
export function withNextNumber(root: string, commit: (turn: Turn) => string[] | undefined): Promise<void> {
  const drafts = join(root, 'tasks/.add');
  makeDirectory(join(root, 'tasks'));
  return untilWon(drafts, () => {
    const draft = draftPath(join(drafts, 'task'));
    try {
      mkdirSync(draft, { recursive: true });
      discardOtherDrafts(root, draft);
      const census = takeCensus(root);
      const announce = (folders: string[]): void =>
        ignoreOwnFiles(
          { root },
          folders.map((name) => `tasks/${name}`),
          census,
        );
      const added = commit({ freeId: nextNumber(census), draft, announce });
      return added && leaveCensus(root, draft, census, added);
    } catch (error) {
      // A refusal counts for nothing either, once another writer has taken the number that it was about.
      const mayBeOvertaken = hasCode(error, 'ENOENT') || error instanceof TaskgateError;
      if (mayBeOvertaken && !existsSync(draft) && existsSync(root)) return LOST;
      throw error;
    } finally {
      if (!removeIfEmpty(draft)) discard(draft);
      removeIfEmpty(drafts);
    }
  });
}

export function discardOtherDrafts(root: string, own?: string): void {
  const drafts = join(root, 'tasks/.add');
  for (const name of readdirSync(drafts))
    if (name !== 'batch' && name !== CENSUS_FILE && join(drafts, name) !== own) discard(join(drafts, name));
  finishBatch(root);
}

export function finishBatch(root: string): void {
  const batch = join(root, 'tasks/.add/batch');
  if (!existsSync(batch)) return;
  for (const name of unlessMissing(() => readdirSync(batch)) ?? []) {
    unlessMissing(() => renameSync(join(batch, name), join(root, 'tasks', name)));
  }
  syncDirectory(join(root, 'tasks'));
  removeIfEmpty(batch);
}

/** One above the highest task, passing over numbers that the user's own folders bear. */
function nextNumber({ highest, lookAlikes }: Census): number {
  const foreign = new Set(lookAlikes.filter((name) => TASK_FOLDER.test(name)).map((name) => Number.parseInt(name, 10)));
  let next = highest + 1;
  while (foreign.has(next)) next++;
  return next;
}

/** Renamed first, or its owner could publish a half-deleted folder. */
function discard(draft: string): void {
  const aside = draftPath(join(draft, '../discarded'));
  unlessMissing(() => renameSync(draft, aside));
  try {
    rmSync(aside, { recursive: true, force: true });
  } catch (error) {
    // Its owner's last write landed meanwhile. The next writer sweeps it up.
    if (!hasCode(error, 'ENOTEMPTY', 'ENOENT')) throw error;
  }
}

export function removeIfEmpty(dir: string): boolean {
  try {
    rmdirSync(dir);
  } catch (error) {
    if (hasCode(error, 'ENOTEMPTY')) return false;
    if (!hasCode(error, 'ENOENT')) throw error;
  }
  return true;
}
