import { TaskgateError } from '../core/errors.ts';
import { readLooseYaml } from './loose-yaml.ts';
import { fencedLines } from './sections.ts';

/** One top-level key, with the lines `start` to `end` (exclusive) that it takes up. */
export type Entry = { key: string; start: number; end: number; value: unknown };
export type Frontmatter = { lines: string[]; entries: Entry[]; body: string; firstLine: number };

const MAX_FRONTMATTER_LENGTH = 64 * 1024;
const OPENING = /^\s*---[ \t]*\n/;

/** Splits a Markdown file into its keys and its body. A file with no frontmatter is all body. */
export function readFrontmatter(text: string, path: string): Frontmatter {
  const conflict = conflictLine(text);
  if (conflict) throw broken(path, conflict, 'a merge conflict is unresolved');
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { lines: [], entries: [], body: text, firstLine: 2 };

  const firstLine = lineAt(text, opening.length);
  const rest = text.slice(opening.length);
  const closing = /(?:^|\n)(?:---+|\.\.\.)[ \t]*(?:\n|$)/.exec(rest);
  if (!closing) throw broken(path, firstLine - 1, 'the frontmatter has no closing --- line');
  if (closing.index > MAX_FRONTMATTER_LENGTH) throw broken(path, firstLine, 'the frontmatter is over 64 KiB');
  const lines = closing.index === 0 ? [] : rest.slice(0, closing.index).split('\n');
  const fail = (index: number, problem: string): TaskgateError => broken(path, firstLine + index, problem);
  const entries = readPlain(lines) ?? readLooseYaml(lines, fail);
  return { lines, entries, body: rest.slice(closing.index + closing[0].length), firstLine };
}

/** Replaces, appends or (for undefined) removes keys. Every other line, and every comment, stays. */
export function writeFrontmatter({ lines, entries, body }: Omit<Frontmatter, 'firstLine'>, values: object): string {
  const written: (string | undefined)[] = [...lines];
  for (const [key, value] of Object.entries(values)) {
    let line = value === undefined ? undefined : `${/^\w+$/.test(key) ? key : notation(key)}: ${notation(value)}`;
    for (const { start, end } of entries.filter((entry) => entry.key === key)) {
      for (let index = start; index < end; index++) {
        written[index] = [line, commentOn(lines[index] as string)].filter(Boolean).join(' ') || undefined;
        line = undefined;
      }
    }
    written.push(line);
  }
  return ['---', ...written.filter((line) => line !== undefined), '---', body].join('\n');
}

export function broken(path: string, line: number, problem: string): TaskgateError {
  return new TaskgateError('invalid_file', `${path}:${line}: ${problem}. Correct the file.`);
}

/** The form that we write, one JSON value a line, needs no YAML parser and reads many times faster. */
function readPlain(lines: string[]): Entry[] | undefined {
  const entries: Entry[] = [];
  for (const [start, line] of lines.entries()) {
    const [, key, day, json = ''] =
      /^([a-z_]+): (?:(\d{4}-\d\d-\d\d)|(\d{1,15}|null|".*"|\[[^[]*\]))$/.exec(line) ?? [];
    if (!key) return undefined;
    try {
      entries.push({ key, start, end: start + 1, value: day ?? JSON.parse(json) });
    } catch {
      return undefined;
    }
  }
  return entries;
}

/** JSON is YAML, once the characters that YAML takes for line breaks or forbids are escaped. */
function notation(value: unknown): string {
  if (typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value)) return value;
  if (Array.isArray(value))
    return `[${value.map((item) => (typeof item === 'string' ? json(item) : notation(item))).join(', ')}]`;
  return json(value);
}

function json(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, escaped);
}

function commentOn(line: string): string | undefined {
  if (/^\s*#/.test(line)) return line.trim();
  const unquoted = line.replace(/"(?:[^"\\]|\\.)*"?|(?<=[\s[,])'[^']*'/g, (quoted) => '_'.repeat(quoted.length));
  const start = unquoted.search(/(?<=\s)#(\s|$)|#(?<=[_\]]\s+#)/);
  return start < 0 ? undefined : line.slice(start);
}

/** Markers in fenced code are a quotation. */
function conflictLine(text: string): number | undefined {
  if (!text.includes('<<<<<<< ')) return undefined;
  const lines = text.split('\n');
  const fenced = fencedLines(lines);
  const isMarker = (marker: string) => (line: string, index: number) => line.startsWith(marker) && !fenced[index];
  const start = lines.findIndex(isMarker('<<<<<<< '));
  return start >= 0 && lines.findLastIndex(isMarker('>>>>>>> ')) > start ? start + 1 : undefined;
}

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}
