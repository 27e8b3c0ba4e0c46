import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { withPlainSpaces } from '../core/text.ts';
import { KINDS, plainWord } from './fields.ts';
import type { Entry } from './frontmatter.ts';

const MAX_NESTING = 32;
const MAX_ALIASES = 100;
const MAX_MENDED_LENGTH = 2000;
const PROSE_KEYS = ['title', 'status_detail', 'next_action'];

/** Reads frontmatter as its author meant it. Scalars stay text, so that `010` and `no` are not reinterpreted. */
export function readLooseYaml(lines: string[], fail: (index: number, problem: string) => Error): Entry[] {
  const tooDeep = firstTooDeep(lines);
  if (tooDeep >= 0) throw fail(tooDeep, `the frontmatter is nested more than ${MAX_NESTING} deep`);
  const lineCounter = new LineCounter();
  const lineOf = (offset: number): number => Math.min(lineCounter.linePos(offset).line, lines.length) - 1;
  const source = lines.map((line, index) => mend(line, lines[index + 1] ?? '')).join('\n');
  const document = parseDocument(source, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter });
  const [error] = document.errors;
  if (error) throw fail(lineOf(error.pos[0]), `the frontmatter is not valid YAML (${error.message})`);
  if (!document.contents) return [];
  if (!isMap(document.contents) || document.contents.flow) throw fail(0, 'expected one `key: value` on each line');

  return document.contents.items.map(({ key, value }) => {
    const start = lineOf(key.range[0]);
    const end = lineOf(Math.max(key.range[1], value?.range[1] ?? 0) - 1) + 1;
    const absent =
      !isNode(value) || (isScalar(value) && value.type === 'PLAIN' && /^(|~|null)$/i.test(`${value.value}`));
    try {
      return {
        key: plainWord(key),
        start,
        end,
        value: absent ? null : value.toJS(document, { maxAliasCount: MAX_ALIASES }),
      };
    } catch (thrown) {
      throw fail(start, `an alias is unknown or expands more than ${MAX_ALIASES} times (${(thrown as Error).message})`);
    }
  });
}

/** Quotes a one-line value that YAML would reject or cut short: `Fix: login`, `Close #12`, `[@name]`. */
function mend(line: string, next: string): string {
  // The patterns below are slow on a line far longer than anyone types.
  if (line.length > MAX_MENDED_LENGTH) return line;
  const plain = withPlainSpaces(line).replace(/^(\s*- +)([#@]\w\S*)\s*$/, '$1"$2"');
  const [, name, rest = ''] = /^(\w[\w -]*?)[ \t]*:\s*(\S.*)$/.exec(plain) ?? [];
  if (!name || /^\s+[^\s#]/.test(next) || /^(# |[|>][+-]?\s*$|[&*][\w-]+\s*$|&\w+ )/.test(rest)) return plain;
  const key = plainWord(name);
  const value = rest.replace(/\s+#(\s.*)?$/, '').trim();
  const isProse = PROSE_KEYS.includes(key) && !/^["']/.test(value);
  const isTag = Object.hasOwn(KINDS, key) && /^#|^[^"'[]*\s#\d/.test(value);
  const isSimple = /^(\w[\w ./-]*|"[^"\\]*")$/.test(rest);
  if (isSimple || (!isProse && !isTag && parseDocument(`key: ${rest}`).errors.length === 0)) return `${name}: ${rest}`;
  const items = isProse ? undefined : /^\[([^[\]]*)\]$/.exec(value)?.[1]?.split(',');
  if (items) return `${name}: ${JSON.stringify(items.map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2')))}`;
  // An unclosed quote or bracket is a mistake to report, not text.
  return /^(\[[^\]]*|\{[^}]*|"[^"]*|'[^']*)$/.test(value) ? plain : `${name}: ${JSON.stringify(value)}`;
}

function firstTooDeep(lines: string[]): number {
  let open = 0;
  return lines.findIndex((line) => {
    for (const [bracket] of line.replace(/"(?:[^"\\]|\\.)*"?/g, '').matchAll(/[[\]{}]/g)) {
      open = Math.max(0, open + ('[{'.includes(bracket) ? 1 : -1));
      if (open > MAX_NESTING) return true;
    }
    return line.search(/[^\s?-]/) > MAX_NESTING * 4;
  });
}
