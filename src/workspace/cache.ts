import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { statIfPresent } from '../store/read.ts';
import { draftPath } from '../store/write.ts';
import { STATE_DIR } from './own-files.ts';

/** A cache's text if it was saved whole and under this key. Any failure is a miss. */
export function readCache(root: string, name: string, key: string): string | undefined {
  const path = `${root}/${STATE_DIR}/${name}`;
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    const saved = readFileSync(path).toString();
    const text = saved.slice(0, saved.lastIndexOf('\n'));
    return saved.endsWith(footer(key, text)) ? text : undefined;
  } catch {
    return undefined;
  }
}

/** Neither synced nor required to succeed: the folder may be read-only, and every cache can be rebuilt. */
export function writeCache(root: string, name: string, key: string, text: string): void {
  const path = `${root}/${STATE_DIR}/${name}`;
  const draft = draftPath(path);
  try {
    makeStateDir(root);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text + footer(key, text));
    renameSync(draft, path);
  } catch {
    if (existsSync(draft)) rmSync(draft, { force: true });
  }
}

/** The folder ignores itself, so that a query need not touch git's files. */
export function makeStateDir(root: string): string {
  const dir = `${root}/${STATE_DIR}`;
  if (!existsSync(`${dir}/.gitignore`)) {
    mkdirSync(dir, { recursive: true });
    writeFileSync(`${dir}/.gitignore`, '*\n');
  }
  return dir;
}

/**
 * A number that changes whenever the file or folder does; 0 if it is absent. It rests on the change time, which no
 * editor can set back. It is NaN, and so equal to nothing, while a further change could fall in the same clock tick.
 */
export function versionOf(path: string, now: number = Date.now()): number {
  const stats = statIfPresent(path);
  if (!stats) return 0;
  const tick = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(now - stats.ctimeMs) < tick ? Number.NaN : Math.round(stats.ctimeMs * 1000) + stats.size + stats.ino;
}

function footer(key: string, text: string): string {
  return `\n${key} ${text.length}`;
}
