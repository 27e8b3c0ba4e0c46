import { timestamp } from '../core/time.ts';
import { jsonText } from '../store/write.ts';
import { folderName, slugify } from '../tasks/create.ts';
import { type Fields, localDay } from '../tasks/fields.ts';
import type { HistoryEntry } from '../tasks/history.ts';
import { asBullets, CRITERIA, criteriaOf, singleLine } from '../tasks/sections.ts';
import { stamped } from '../tasks/stamp.ts';
import { storedFields } from '../tasks/task.ts';
import { nested, type Section } from './markdown.ts';
import type { Edges, Files, Incoming, Place } from './source.ts';
import { dayOf, priorityOf, statusOf, timeOf } from './words.ts';

/** What another tool's task may say. There is no way to give a check or a repository, so none can come to run. */
export type ForeignTask = Partial<Edges<string>> & {
  id: string;
  title: string;
  status?: string | undefined;
  priority?: string | undefined;
  summary?: string | undefined;
  criteria?: string | undefined;
  sections?: Section[];
  created?: string | undefined;
  completed?: string | undefined;
  due?: string | undefined;
  fields?: Partial<
    Pick<Fields, 'status_detail' | 'type' | 'labels' | 'assignee' | 'creator' | 'estimate' | 'projects'>
  >;
  comments?: { author?: string | undefined; at?: string | undefined; text: string }[];
  links?: string[];
  /** Everything else that the record held. */
  rest?: Record<string, unknown>;
  warnings?: string[];
};

const MAX_REST_LENGTH = 16 * 1024;

export function foreignTask(task: ForeignTask): Incoming {
  const { id, blocked_by = [], parent, discovered_from, warnings = [] } = task;
  const title = singleLine(task.title);
  const created_at = timeOf(task.created, warnings) ?? timestamp();
  const state = statusOf(task.status, warnings);
  const fields: Partial<Fields> = {
    title,
    date: dayOf(task.created, []) ?? localDay(),
    ...state,
    projects: [],
    trips: [],
    ...task.fields,
    priority: priorityOf(task.priority, warnings),
    due: dayOf(task.due, warnings),
    created_at,
    completed_at: state.status === 'completed' ? timeOf(task.completed, warnings) : undefined,
  };
  const history: HistoryEntry[] = [
    ...(task.links ?? []).map((target) => ({
      at: created_at,
      actor: 'import',
      kind: 'link' as const,
      link_kind: 'other' as const,
      target,
    })),
    ...(task.comments ?? []).map(({ author, at, text }) =>
      note(timeOf(at, warnings) ?? created_at, author ?? 'unknown', text),
    ),
  ];
  const body = bodyOf(task, title);
  const rest = Object.entries(task.rest ?? {}).filter(
    ([, value]) => !/^(null|undefined|""|\[\]|\{\})$/.test(JSON.stringify(value)),
  );
  const restFits = JSON.stringify(rest).length <= MAX_REST_LENGTH;

  function render({ root, actor, id, warnings, ...placed }: Place): { name: string; files: Files } {
    const name = folderName(id, slugify(title) || 'task');
    const stored = storedFields(root, { ...fields, creator: fields.creator ?? actor, ...placed });
    const values = { id, slug: name, ...stored, ...(restFits && sourceKeys(rest)) };
    const entries = [...history, ...warnings.map((warning) => note(timestamp(), actor, `On import: ${warning}.`))];
    const files = {
      'task.md': stamped({ lines: [], entries: [], body }, values).text,
      'plan.md': '# Plan\n\n## Steps\n',
      ...(entries.length > 0 && { 'history.jsonl': entries.map((entry) => `${JSON.stringify(entry)}\n`).join('') }),
      ...(!restFits && { 'source.json': jsonText(task.rest) }),
    };
    return { name, files };
  }
  return { id, title, blocked_by, parent, discovered_from, warnings, render };
}

function note(at: string, actor: string, text: string): HistoryEntry {
  return { at, actor, kind: 'note', text };
}

function bodyOf({ summary, criteria, sections = [] }: ForeignTask, title: string): string {
  const all: Section[] = [
    ['Summary', summary || title],
    [CRITERIA, criteria || asBullets(criteriaOf(summary ?? ''))],
    ...sections,
  ];
  const written = all.flatMap(([heading, text]) => (text?.trim() ? [`## ${heading}\n${nested(text)}`] : []));
  return `${[`# ${title}`, ...written].join('\n\n')}\n`;
}

/** The prefix keeps a foreign `checks` from being ours. Nested values are JSON text, which task.md reads fastest. */
function sourceKeys(rest: [string, unknown][]): Record<string, unknown> {
  const keys: Record<string, unknown> = {};
  for (const [key, value] of rest) {
    let name = `source_${key.replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}\p{N}_]+/gu, '_').toLowerCase()}`;
    while (name in keys) name += '_';
    const isPlain = Number.isInteger(value) || [value].flat().every((item) => typeof item === 'string');
    keys[name] = isPlain ? value : JSON.stringify(value);
  }
  return keys;
}
