import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../core/errors.ts';
import { LOST, untilWon } from './race.ts';
import { readText } from './read.ts';
import { draftPath, draftPrefix, syncDirectory } from './write.ts';

type Change = (text: string | undefined) => string | undefined;

/**
 * Read, change and replace a file that many processes write, losing no update. `change` may run more than once, and
 * returns undefined to leave the file alone.
 *
 * A writer creates its draft, deletes every other draft, and only then reads. So a writer that was overtaken, however
 * long it was paused, finds its draft gone and cannot rename stale content into place.
 */
export function updateFile(path: string, change: Change): Promise<void> {
  return untilWon(path, () => attempt(path, change));
}

/** For a file that is seldom written, by a caller that cannot await. Losers pause instead of queueing. */
export function updateFileNow(path: string, change: Change): void {
  while (attempt(path, change) === LOST)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 30);
}

function attempt(path: string, change: Change): undefined | typeof LOST {
  const draft = draftPath(path);
  const fd = openSync(draft, 'wx');
  try {
    deleteOtherDrafts(path, draft);
    const text = change(readText(path));
    if (text === undefined) return undefined;
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    if (mode !== undefined) fchmodSync(fd, mode);
    writeFileSync(fd, text);
    fsyncSync(fd);
    return commit(draft, path);
  } finally {
    closeSync(fd);
    if (existsSync(draft)) rmSync(draft, { force: true });
  }
}

/** Makes every update of `path` that is under way, other than `own`, start again. */
export function deleteOtherDrafts(path: string, own?: string): void {
  const prefix = draftPrefix(path);
  for (const name of readdirSync(dirname(path))) {
    const draft = join(dirname(path), name);
    if (name.startsWith(prefix) && draft !== own) rmSync(draft, { force: true });
  }
}

function commit(draft: string, path: string): undefined | typeof LOST {
  try {
    renameSync(draft, path);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return LOST;
    throw error;
  }
  syncDirectory(dirname(path));
  return undefined;
}
