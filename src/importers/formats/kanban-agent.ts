import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { plainWord } from '../../tasks/fields.ts';
import { foreignTask } from '../foreign.ts';
import { namesIn, naturally, readTaskText } from '../input.ts';
import { cleaned, splitSections, takeSections } from '../markdown.ts';
import { type Incoming, newSource, type Source, tryRecord } from '../source.ts';
import { readFields, text } from '../values.ts';

const FOLDERS = ['pending', 'in-progress', 'blocked', 'done'];
const ITEM_FILE = /^\d+-.*\.md$/i;

// The file's name gives the id and its folder the status. The copies in the front matter are often stale.
const Item = z.object({
  id: text,
  status: text,
  title: text,
  type: text,
  priority: text,
  created: text,
  depends_on: text,
  stacks_on: text,
  created_by: text,
  claimed_by: text,
});

export function readKanban(dir: string): Source | undefined {
  const files = FOLDERS.flatMap((folder) => namesIn(join(dir, folder), ITEM_FILE).map((name) => ({ folder, name })));
  if (files.length === 0) return undefined;
  const source = newSource('kanban-agent', dir);
  for (const { folder, name } of files.sort((a, b) => naturally(a.name, b.name)))
    tryRecord(source, `${folder}/${name}`, () => source.tasks.push(readItem(dir, folder, name)));
  if (files.filter(({ folder }) => folder === 'pending').length > 1) {
    source.warnings.push(
      'kanban-agent works in the order of its numbers, whatever the priorities. That order is kept, but Taskgate goes by priority and may run tasks at once. If one needs another, use `taskgate dep add`',
    );
  }
  return source;
}

function readItem(dir: string, folder: string, name: string): Incoming {
  const { keys, body } = splitFile(readTaskText(join(dir, folder, name)));
  const [item, rest] = readFields(Item, keys, name);
  const [summary, others] = takeSections(splitSections(body), /^(summary\b|$)/i);
  const [criteria, sections] = takeSections(others, /^acceptance criteria\b/i);
  const [whyBlocked] = takeSections(folder === 'blocked' ? sections : [], /^blocked\b/i);
  return foreignTask({
    id: padded(name),
    title: item.title ?? (name.replace(/^\d+-|\.md$/gi, '').replaceAll('-', ' ') || name),
    status: folder,
    priority: item.priority,
    created: item.created,
    summary,
    criteria,
    sections,
    rest,
    blocked_by: [item.depends_on, item.stacks_on].flatMap(references),
    fields: {
      type: item.type,
      creator: item.created_by,
      assignee: item.claimed_by,
      status_detail: oneLine(cleaned(whyBlocked)) || null,
    },
  });
}

/** This front matter is not YAML: a line splits at its first colon, so `title: Fix: login #2` is all title. */
function splitFile(text: string): { keys: Record<string, string>; body: string } {
  if (!text.trim()) throw new TaskgateError('invalid_file', 'the file is empty. Fill it in or remove it.');
  const opening = /^\s*---[ \t]*\n/.exec(text)?.[0];
  if (opening === undefined) return { keys: {}, body: text };
  const rest = text.slice(opening.length);
  const closing = /^---+[ \t]*$/m.exec(rest);
  if (!closing) throw new TaskgateError('invalid_file', 'the front matter has no closing --- line. Add it.');
  // People do write a list as YAML would, one item a line.
  const lines = rest
    .slice(0, closing.index)
    .replace(/\n[ \t]*- +/g, ' ')
    .split('\n');
  const pairs = lines.flatMap((line) => {
    const [, key, value = ''] = /^([^#:][^:]*):(.*)/.exec(line.trim()) ?? [];
    if (!key) return [];
    const bare = plainWord(key) === 'title' ? value : value.replace(/\s#(\s.*)?$/, '');
    return [[plainWord(key), bare.trim().replace(/^(["'])(.*)\1$/, '$2')]];
  });
  return { keys: Object.fromEntries(pairs), body: rest.slice(closing.index + closing[0].length) };
}

function references(value: string | undefined): string[] {
  const words = value?.split(/[\s,;[\]"'#]+/).filter((word) => !/^(none|null|n\/a|[-~\u2014]?)$/i.test(word)) ?? [];
  return words.map((word) => (/^\d/.test(word) ? padded(word) : word));
}

function padded(numbered: string): string {
  return numbered.replace(/\D.*/s, '').replace(/^0+/, '').padStart(3, '0');
}
