import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import type { Files } from '../source.ts';

const MAX_PACKED_BYTES = 16 * 1024 * 1024;
const MAX_DEPTH = 16;

/** What the engine observed on one machine. Carried elsewhere it would be a claim, and could pass for an approval. */
const RUN_RECORDS = /^(reviews(\/|$)|(status|phases|progress)\.json$)/i;

export const Packed = z.record(z.string(), z.union([z.string(), z.object({ base64: z.base64() })]));
export type Packed = z.output<typeof Packed>;
export type Kind = 'task' | 'project';

/** A folder's files as JSON. `leaveOut` is told of each that should travel and cannot. */
export function packFolder(dir: string, kind: Kind, leaveOut: (path: string, reason: string) => void): Packed {
  const packed: [string, Packed[string]][] = [];
  const visit = (prefix: string): void => {
    for (const name of readdirSync(join(dir, prefix)).sort()) {
      const path = prefix + name;
      // Hidden entries at the top are the engine's. One further down is the user's, and is named.
      if (path.startsWith('.') || (kind === 'task' && RUN_RECORDS.test(path))) continue;
      const stats = lstatSync(join(dir, path), { throwIfNoEntry: false });
      if (!isPlainPath(path)) leaveOut(path, 'its name is hidden, too unusual or too deep');
      else if (stats?.isDirectory()) visit(`${path}/`);
      else if (!stats?.isFile()) leaveOut(path, 'it is not a regular file');
      else if (stats.size > MAX_PACKED_BYTES) leaveOut(path, 'it is over 16 MiB');
      else {
        const content = readFileSync(join(dir, path));
        packed.push([path, isUtf8(content) ? content.toString() : { base64: content.toString('base64') }]);
      }
    }
  };
  visit('');
  return Object.fromEntries(packed);
}

/** An export is outside data: it may name only files that `packFolder` would have taken. */
export function unpack(packed: Packed, kind: Kind): Files {
  const entries = Object.entries(packed).map(([path, content]) => {
    const isInFile = foldersOf(path).some((folder) => Object.hasOwn(packed, folder));
    if (!isPlainPath(path) || isInFile || (kind === 'task' && RUN_RECORDS.test(path)))
      throw new TaskgateError('invalid_file', `an export cannot hold the file ${JSON.stringify(path)}. Remove it.`);
    return [path, typeof content === 'string' ? content : Buffer.from(content.base64, 'base64')];
  });
  return Object.fromEntries(entries);
}

/** `a/b/c` lies in `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].slice(0, MAX_DEPTH).map(({ index }) => path.slice(0, index));
}

export function isPlainPath(path: string): boolean {
  const names = path.split('/');
  return (
    names.length <= MAX_DEPTH &&
    path.length < 1000 &&
    names.every((name) => /^[^.\\\0][^\\\0]*$/.test(name) && Buffer.byteLength(name) <= 240)
  );
}
