import * as z from 'zod/mini';
import { jsonText } from '../../store/write.ts';
import { slugify } from '../../tasks/create.ts';
import { singleLine } from '../../tasks/sections.ts';
import { PROJECTS_DIR } from '../../workspace/own-files.ts';
import { type ForeignTask, foreignTask } from '../foreign.ts';
import { assertFewEnough, isObject, naturally } from '../input.ts';
import { nested } from '../markdown.ts';
import { newSource, type Source, skip, tryRecord } from '../source.ts';
import { minutes, prose, readFields, required, text, texts } from '../values.ts';
import { collectRecords, type Row } from './wood-fired-records.ts';

const Task = z.object({
  id: required,
  title: required,
  description: prose,
  acceptance_criteria: prose,
  status: text,
  priority: text,
  project_id: text,
  project_name: text,
  parent_task_id: text,
  estimated_minutes: text,
  tags: texts,
  assignee: text,
  created_by: text,
  created_at: text,
  completed_at: text,
  due_date: text,
});
const Comment = z.object({ author: text, content: required, created_at: text });

/** The documents are one backlog: a task may be in several, and its edges and comments in others. */
export function readWoodFired(path: string, documents: unknown[]): Source {
  const source = newSource('wood-fired-tasks', path);
  const records = collectRecords(documents);
  assertFewEnough(records.tasks.length, path);
  const tasks = merged(records.tasks);
  const projects = merged(records.projects);
  const edges = grouped(records.edges, 'to');
  const tags = grouped(records.tags, 'task_id');
  const comments = grouped([...merged(records.comments).values()], 'task_id');
  const links = new Map<string | undefined, string | undefined>();

  for (const [id, record] of [...tasks].sort(([a], [b]) => naturally(a, b))) {
    tryRecord(source, id, () => {
      const [task, rest] = readFields(Task, record, id);
      const key = task.project_id ?? task.project_name;
      const project = links.get(key) ?? addProject(source, key, { name: task.project_name, ...projects.get(`${key}`) });
      links.set(key, project);
      const notes = comments.get(id)?.map((comment) => readFields(Comment, comment, 'a comment')[0]) ?? [];
      source.tasks.push(
        foreignTask({
          id,
          title: task.title,
          priority: task.priority,
          summary: task.description,
          ...stateOf(task.status, record),
          criteria: task.acceptance_criteria,
          created: task.created_at,
          completed: task.completed_at,
          due: task.due_date,
          parent: task.parent_task_id,
          blocked_by: edges.get(id)?.map(({ from }) => `${from}`) ?? [],
          fields: {
            labels: [...new Set([...task.tags, ...(tags.get(id)?.map(({ tag }) => `${tag}`) ?? [])])],
            assignee: task.assignee,
            creator: task.created_by,
            estimate: minutes(task.estimated_minutes),
            projects: project ? [project] : [],
          },
          comments: notes.map(({ author, content, created_at }) => ({ author, text: content, at: created_at })),
          rest: project ? rest : { ...rest, project_id: task.project_id },
        }),
      );
    });
  }

  for (const [id, { name }] of projects) if (!links.has(id)) skip(source, `${name}`, 'a project with no task here');
  const strays = [...new Set([...edges.keys(), ...comments.keys()])].filter((id) => !tasks.has(id));
  for (const id of strays)
    source.warnings.push(`Task ${id} is not in these files, so its dependencies and comments are left out`);
  if (records.total > tasks.size)
    source.warnings.push(
      `These files hold ${tasks.size} tasks, and the list goes on. Save its other pages in the same folder`,
    );
  if (records.edges.length === 0 && tasks.size > 1)
    source.warnings.push(
      "A list of tasks holds no dependencies. If there are any, save each project's dependency-graph in the same folder",
    );
  return source;
}

/** `closed` follows either `done` or `open`. */
function stateOf(
  status: string | undefined,
  { completed_at, verification_evidence: evidence }: Row,
): Pick<ForeignTask, 'status' | 'warnings'> {
  if (status !== 'closed' || completed_at || (isObject(evidence) && evidence.verdict === 'PASS')) return { status };
  return completed_at === null
    ? { status: 'cancelled', warnings: ['it was closed with no time of completion, so it is cancelled'] }
    : { status, warnings: ['"closed" may mean finished or abandoned; it is read as completed'] };
}

/** Gives the link that a task stores. */
function addProject(source: Source, id: string | undefined, row: Row): string | undefined {
  const { name, description, value_charter, model_policy, scm } = row;
  if (typeof name !== 'string') return undefined;
  // "C API" and "C++ API" have one slug.
  const isTaken = source.projects.some(({ slug }) => slug === slugify(name));
  const slug = (!isTaken && slugify(name)) || slugify(`project ${id} ${name}`);
  const page = `# ${singleLine(name)}\n\n## Status\nactive\n\n## Summary\n${nested(`${description ?? ''}`)}\n`;
  const rest = { value_charter, model_policy, scm };
  const hasRest = Object.values(rest).some(Boolean);
  source.projects.push({ slug, files: { 'project.md': page, ...(hasRest && { 'source.json': jsonText(rest) }) } });
  return `${PROJECTS_DIR}/${slug}/project.md`;
}

/** Of two copies of a record, the later gives each field that it has. */
function merged(rows: Row[]): Map<string, Row> {
  const byId = new Map<string, Row>();
  for (const [index, row] of rows.entries()) {
    const id = `${row.id ?? `(record ${index + 1})`}`.trim();
    const known = byId.get(id);
    const isOlder = !row.updated_at || Date.parse(`${known?.updated_at}`) > Date.parse(`${row.updated_at}`);
    byId.set(id, isOlder ? { ...row, ...known } : { ...known, ...row });
  }
  return byId;
}

function grouped(rows: Row[], key: string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(`${row[key]}`);
    if (group) group.push(row);
    else groups.set(`${row[key]}`, [row]);
  }
  return groups;
}
