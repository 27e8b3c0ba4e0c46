import { closeSync, fdatasyncSync, fstatSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod/mini';
import { isAbsent, withFile } from './read.ts';
import { makeDirectory, syncDirectory } from './write.ts';

/** Appends text as whole lines and syncs it. A torn last line is ended first, or it would swallow the new one. */
export function appendLine(path: string, line: string): void {
  makeDirectory(dirname(path));
  appendInFolder(path, line);
}

/** The same, for a folder that must not come back if it has been renamed meanwhile. */
export function appendInFolder(path: string, line: string): void {
  const fd = openSync(path, 'a+');
  try {
    const { size } = fstatSync(fd);
    const last = Buffer.from('\n');
    if (size > 0) readSync(fd, last, 0, 1, size - 1);
    writeFileSync(fd, `${last.toString() === '\n' ? '' : '\n'}${line}\n`);
    fdatasyncSync(fd);
    if (size === 0) syncDirectory(dirname(path));
  } finally {
    closeSync(fd);
  }
}

export function appendRecord(path: string, record: object): void {
  appendLine(path, JSON.stringify(record));
}

/** The records of a JSON Lines file that fit the schema. Torn lines and unknown kinds are skipped. */
export function readRecords<Schema extends z.ZodMiniType>(path: string, schema: Schema): z.output<Schema>[] {
  return readObjects(path).flatMap((object) => {
    const result = schema.safeParse(object);
    return result.success ? [result.data] : [];
  });
}

export function readObjects(path: string): Record<string, unknown>[] {
  return isAbsent(path) ? [] : parseObjects(withFile(path, (fd) => readFileSync(fd, 'utf8')) ?? '');
}

export function parseObjects(text: string): Record<string, unknown>[] {
  return text
    .split('\n')
    .map(parseObject)
    .filter((object) => object !== undefined);
}

export function parseObject(line: string): Record<string, unknown> | undefined {
  const trimmed = line.trim();
  if (!trimmed.startsWith('{')) return undefined;
  try {
    return JSON.parse(trimmed);
  } catch {
    return undefined;
  }
}
