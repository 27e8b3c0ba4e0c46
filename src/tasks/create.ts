import { randomId } from '../core/ids.ts';
import { timestamp } from '../core/time.ts';
import { TASK_FOLDER } from '../workspace/own-files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Fields, localDay } from './fields.ts';
import type { HistoryEntry } from './history.ts';
import { type NewFolder, publishFolders } from './publish.ts';
import { allRows } from './rows.ts';
import { asBullets, asSectionText, CRITERIA, singleLine } from './sections.ts';
import { stamped } from './stamp.ts';
import { locate, readTask, storedFields, type Task } from './task.ts';
import { checked } from './update.ts';

export type NewTask = Partial<Fields> & {
  title: string;
  summary?: string | undefined;
  slug?: string | undefined;
  criteria?: string[] | undefined;
  /** Further `##` sections, by heading. */
  sections?: Record<string, string>;
  /** The whole Markdown after the frontmatter, written as it is, in place of the summary, criteria and sections. */
  body?: string;
  plan?: string;
  /** Frontmatter keys that Taskgate does not read. */
  extra?: Record<string, unknown>;
  /** Notes and links that the task starts with. */
  history?: HistoryEntry[];
};

/** Creates a task. A repeated `request_id` gives the task that the first request made. */
export async function createTask(
  workspace: Workspace,
  fields: NewTask,
  actor: string,
  /** Is told the number that the task will get, and throws to refuse. */
  admit?: (id: number) => void,
): Promise<Task & { reused: boolean }> {
  let earlier: string | undefined;
  const build = (id: number): NewTask[] => {
    earlier = fields.request_id
      ? allRows(workspace).findLast((row) => row.request_id === fields.request_id)?.slug
      : undefined;
    if (earlier) return [];
    admit?.(id);
    return [fields];
  };
  const [created] = await createTasks(workspace, build, actor);
  return { ...(created ?? readTask(locate(workspace.root, earlier as string))), reused: !created };
}

/**
 * Creates many tasks, all or none. They are numbered in order from `firstId`, so they can name each other in edges,
 * which are not checked. `build` is asked again after a lost race, and sees every task made before this batch.
 */
export async function createTasks(
  workspace: Workspace,
  build: (firstId: number) => NewTask[],
  actor: string,
): Promise<Task[]> {
  let made: (NewFolder & { task: Task })[] = [];
  await publishFolders(workspace.root, (firstId) => {
    made = build(firstId).map((fields, index) => render(workspace.root, firstId + index, fields, actor));
    return made;
  });
  return made.map(({ task }) => task);
}

export function folderName(id: number, slug: string): string {
  const name = `${String(id).padStart(3, '0')}-${slug}`;
  return TASK_FOLDER.test(name) ? name : `${name}-task`;
}

/** ASCII only, so that the folder has one spelling on every file system. Accents are dropped from their letters. */
export function slugify(text: string): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 8).join('-').slice(0, 80).replace(/-$/, '');
}

function render(root: string, id: number, fields: NewTask, actor: string): NewFolder & { task: Task } {
  const title = singleLine(fields.title) || `Task ${id}`;
  const slug = /^\w[\w.-]{0,99}$/.test(fields.slug ?? '') ? fields.slug : slugify(fields.slug ?? '') || slugify(title);
  const name = folderName(id, slug || 'task');
  const summary = asSectionText(fields.summary?.trim() || title);
  const sections = [
    `# ${title}`,
    `## Summary\n${summary}`,
    ...(fields.criteria?.length ? [`## ${CRITERIA}\n${asBullets(fields.criteria)}`] : []),
    ...Object.entries(fields.sections ?? {}).map(
      ([heading, text]) => `## ${singleLine(heading)}\n${asSectionText(text)}`,
    ),
  ];
  const given = Object.entries(storedFields(root, { ...fields, title })).filter(([, value]) => value !== undefined);
  const values = {
    ...{ id, slug: name, title, date: localDay(), status: 'planned', projects: [], trips: [] },
    ...{ uid: fields.uid ?? randomId(), creator: actor, created_at: timestamp() },
    ...(fields.status === 'completed' && fields.completed_at === undefined ? { completed_at: timestamp() } : {}),
    ...Object.fromEntries(given),
  };
  const extra = Object.entries(fields.extra ?? {}).filter(([key]) => !Object.hasOwn(values, key));
  const body = fields.body?.replace(/\r\n?/g, '\n') ?? `${sections.join('\n\n')}\n`;
  const { text } = stamped({ lines: [], entries: [], body }, { ...values, ...Object.fromEntries(extra) });
  const files: NewFolder['files'] = {
    'task.md': text,
    'plan.md': fields.plan ?? `# Plan\n\n## Goal\n${planGoal(title)}\n\n## Steps\n`,
  };
  if (fields.history?.length)
    files['history.jsonl'] = fields.history.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  return { name, files, task: checked(locate(root, name), text).task };
}

/** A word in square brackets could read as an unfinished step, and hold up completion. */
function planGoal(title: string): string {
  return asSectionText(title.replaceAll('[', '(').replaceAll(']', ')'));
}
