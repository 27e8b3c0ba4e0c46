import { lstatSync, readdirSync } from 'node:fs';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { readText } from '../store/read.ts';
import { MAX_TASK_BYTES } from '../tasks/task.ts';

export const MAX_FILE_BYTES = 256 * 1024 * 1024;
export const MAX_RECORDS = 100_000;
const MAX_NESTING = 64;

export type Line = { number: number; text: string };

/** A file that holds one task. A link is not followed, or a cloned backlog could pull any file into a prompt. */
export function readTaskText(path: string): string {
  if (lstatSync(path).isSymbolicLink())
    throw new TaskgateError('invalid_file', `${path}: it is a symbolic link. Copy the file into its place.`);
  return readText(path, MAX_TASK_BYTES) ?? '';
}

export function parseJson(text: string, name: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/position (\d+)/.exec(message)?.[1] ?? 0);
    const line = text.slice(0, position).split('\n').length;
    throw new TaskgateError(
      'invalid_file',
      `${name}: not valid JSON${line > 1 ? ` at line ${line}` : ''} (${oneLine(message)}). Correct it.`,
    );
  }
  if (nestsDeeper(value, MAX_NESTING))
    throw new TaskgateError('invalid_file', `${name}: nested more than ${MAX_NESTING} deep. Flatten it.`);
  return value;
}

export function filledLines(text: string, path: string): Line[] {
  const lines: Line[] = [];
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end).trim();
    if (line) assertFewEnough(lines.push({ number, text: line }) - 1, path);
    start = end;
  }
  return lines;
}

export function assertFewEnough(count: number, path: string): void {
  if (count > MAX_RECORDS)
    throw new TaskgateError(
      'invalid_file',
      `${path} holds more than the limit of ${MAX_RECORDS} records. Import it in parts.`,
    );
}

/** The names in a folder that match, with 2 before 10. A missing folder has none. */
export function namesIn(dir: string, pattern: RegExp): string[] {
  const names = (unlessMissing(() => readdirSync(dir)) ?? []).filter((name) => pattern.test(name));
  assertFewEnough(names.length, dir);
  return names.sort(naturally);
}

export const naturally: (a: string, b: string) => number = new Intl.Collator('en', { numeric: true }).compare;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}
