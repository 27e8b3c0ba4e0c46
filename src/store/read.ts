import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, type Stats, statSync } from 'node:fs';
import type * as z from 'zod/mini';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import { oneLine } from '../core/text.ts';

const MAX_TEXT_BYTES = 4 * 1024 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A file that people may edit, without its BOM and with LF line ends; undefined if it is absent. */
export function readText(path: string, maxBytes: number = MAX_TEXT_BYTES): string | undefined {
  const content = withFile(path, (fd, size) => {
    if (size <= maxBytes) return readFileSync(fd);
    throw new TaskgateError('invalid_file', `${path} is over the limit of ${maxBytes / 1024} KiB. Shorten it.`);
  });
  try {
    return content && plainText(utf8.decode(content));
  } catch {
    throw new TaskgateError('invalid_file', `${path} is not UTF-8 text. Save it again as UTF-8.`);
  }
}

export function plainText(text: string): string {
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

export function readJson<Schema extends z.ZodMiniType>(path: string, schema: Schema): z.output<Schema> | undefined {
  const text = isAbsent(path) ? undefined : readText(path);
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /position (\d+)/.exec(message)?.[1];
    // Where V8 gives no position, its message quotes the text instead.
    const place = position ? `${path}:${text.slice(0, Number(position)).split('\n').length}` : path;
    throw new TaskgateError('invalid_file', `${place} is not valid JSON (${oneLine(message)}). Correct it there.`);
  }
  return parse(schema, value, path, 'invalid_file');
}

/** For files that only report on a task: a damaged one reads as absent and is written afresh. */
export function readJsonIfValid<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
): z.output<Schema> | undefined {
  try {
    return readJson(path, schema);
  } catch (error) {
    if (error instanceof TaskgateError) return undefined;
    throw error;
  }
}

/** At most the last `length` bytes of a file of any size. */
export function readTail(path: string, length: number): { text: string; whole: boolean } {
  const tail = withFile(path, (fd, size) => {
    const buffer = Buffer.allocUnsafe(Math.min(size, length));
    const read = readSync(fd, buffer, 0, buffer.length, size - buffer.length);
    return { text: buffer.toString('utf8', 0, read), whole: size <= length };
  });
  return tail ?? { text: '', whole: true };
}

/** For a file that is often missing: a failed open builds an error, which takes five times as long as this. */
export function isAbsent(path: string): boolean {
  return !statIfPresent(path);
}

/** A file in the place of one of its folders makes it missing too. */
export function statIfPresent(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

/** Opens without blocking, because a pipe in a file's place would otherwise hang the reader. */
export function withFile<T>(path: string, use: (fd: number, size: number) => T): T | undefined {
  const fd = unlessMissing(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  if (fd === undefined) return undefined;
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new TaskgateError('invalid_file', `${path} is not a regular file. Move it away.`);
    return use(fd, stats.size);
  } finally {
    closeSync(fd);
  }
}
