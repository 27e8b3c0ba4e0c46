import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { plainWord } from '../../tasks/fields.ts';
import { readFrontmatter } from '../../tasks/frontmatter.ts';
import { foreignTask } from '../foreign.ts';
import { namesIn, naturally, readTaskText } from '../input.ts';
import { type Incoming, newSource, type Source, skip, tryRecord } from '../source.ts';
import { readFields, required, text, texts } from '../values.ts';
import { meaningOf } from '../words.ts';
import { readBody } from './backlog-md-body.ts';

/** Ids are reused. The copy in the earlier folder is the one that references mean. */
const FOLDERS = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts'];
const NOT_TASKS = ['milestones', 'docs', 'decisions'];
const RECORD_FILE = /^(?!readme\.md$|\.).*\.md$/i;

const Task = z.object({
  id: required,
  title: required,
  status: text,
  priority: text,
  type: text,
  assignee: texts,
  reporter: texts,
  created_date: text,
  due_date: text,
  completed_date: text,
  labels: texts,
  references: texts,
  dependencies: texts,
  parent_task_id: text,
  subtasks: texts,
});

export function readBacklogMd(dir: string): Source | undefined {
  // The archive has a tasks/ of its own, which must not be read as work to do.
  if (basename(dir) === 'archive') return undefined;
  const files = FOLDERS.flatMap((folder) => namesIn(join(dir, folder), RECORD_FILE).map((name) => ({ folder, name })));
  if (!files.some(({ name }) => /^[a-z][\w-]*-\d[\d.]* - /i.test(name))) return undefined;
  const source = newSource('backlog-md', dir);
  let firstStatus: string | undefined;
  tryRecord(source, 'config.yml', () => {
    const config = backlogSettings([
      join(dir, 'config.yml'),
      join(dir, 'config.yaml'),
      join(dir, '../backlog.config.yml'),
    ]);
    firstStatus = config('default_status');
  });
  const children = new Map<Incoming, string[]>();
  for (const { folder, name } of files) {
    tryRecord(source, `${folder}/${name}`, () => {
      const [task, subtasks] = readTask(join(dir, folder, name), folder, firstStatus);
      source.tasks.push(task);
      children.set(task, subtasks);
    });
  }
  for (const folder of NOT_TASKS)
    for (const name of namesIn(join(dir, folder), RECORD_FILE)) skip(source, `${folder}/${name}`, 'not a task');
  const find = finder(source.tasks);
  for (const task of source.tasks) {
    task.shadowed = find(task.id) !== task;
    task.blocked_by = task.blocked_by.map((ref) => find(ref)?.id ?? ref);
    task.parent &&= find(task.parent)?.id ?? task.parent;
    for (const ref of children.get(task) ?? []) {
      const child = find(ref);
      if (child) child.parent ??= task.id;
      else task.warnings.push(`its subtask ${ref} was not imported`);
    }
  }
  source.tasks.sort((a, b) => naturally(canonical(a.id), canonical(b.id)));
  return source;
}

/** Backlog.md reads its settings line by line, so the file need not be valid YAML. */
export function backlogSettings(paths: string[]): (key: string) => string | undefined {
  const path = paths.find(existsSync);
  const settings = path ? readTaskText(path) : '';
  return (key) => new RegExp(`^${key}: *["']?([^"'#\n]+)`, 'm').exec(settings)?.[1]?.trim();
}

function readTask(path: string, folder: string, firstStatus: string | undefined): [Incoming, subtasks: string[]] {
  const { entries, body } = readFrontmatter(readTaskText(path), path);
  if (entries.length === 0) throw new TaskgateError('invalid_file', 'it has no front matter. Add an id and a title.');
  const [task, rest] = readFields(Task, Object.fromEntries(entries.map(({ key, value }) => [key, value])), path);
  const { comments, ...parts } = readBody(body);
  const isFirst = task.status && !meaningOf(task.status) && plainWord(task.status) === plainWord(firstStatus);
  const incoming = foreignTask({
    id: task.id,
    title: task.title,
    priority: task.priority,
    ...parts,
    links: task.references,
    rest,
    status: statusIn(folder, isFirst ? 'To Do' : task.status),
    blocked_by: task.dependencies.flatMap((refs) => refs.split(/\s*,\s*/)),
    parent: task.parent_task_id,
    created: yearFirst(task.created_date),
    due: yearFirst(task.due_date),
    completed: yearFirst(
      task.completed_date ?? (typeof rest.updated_date === 'string' ? rest.updated_date : undefined),
    ),
    fields: { type: task.type, labels: task.labels, assignee: task.assignee.join(', '), creator: task.reporter[0] },
    comments: comments.map((comment) => ({ ...comment, at: yearFirst(comment.at) })),
  });
  return [incoming, task.subtasks];
}

function statusIn(folder: string, status: string | undefined): string | undefined {
  const meaning = meaningOf(status ?? '');
  if (folder === 'tasks' || meaning === 'completed' || meaning === 'cancelled') return status;
  return folder === 'completed' ? 'Done' : folder === 'drafts' ? 'draft' : 'archived';
}

/** A reference may keep an older prefix, so it also matches by its number where that is unambiguous. */
function finder(tasks: Incoming[]): (ref: string) => Incoming | undefined {
  const byId = new Map(tasks.toReversed().map((task) => [canonical(task.id), task]));
  const number = (id: string): string => canonical(id).replace(/^.*-/, '');
  const byNumber = new Map<string, Incoming | undefined>();
  // Drafts count on their own, so `task-13` never means `DRAFT-13`.
  for (const [id, task] of byId)
    if (!id.startsWith('draft-')) byNumber.set(number(id), byNumber.has(number(id)) ? undefined : task);
  return (ref) => byId.get(canonical(ref)) ?? (/^draft-/i.test(ref) ? undefined : byNumber.get(number(ref)));
}

function canonical(id: string): string {
  return id.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '');
}

/** Old versions wrote DD-MM-YY, with any of three separators. */
function yearFirst(date: string | undefined): string | undefined {
  return date?.replace(/^(\d\d)[-/.](\d\d)[-/.](\d\d)(?!\d)/, '20$3-$2-$1');
}
