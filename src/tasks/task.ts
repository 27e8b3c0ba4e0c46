import { isAbsolute, relative, resolve } from 'node:path';
import { TaskgateError } from '../core/errors.ts';
import { isWithin } from '../git/repository.ts';
import { readText } from '../store/read.ts';
import { EMPTY_FIELDS, type Fields, KINDS } from './fields.ts';
import { broken, type Frontmatter, readFrontmatter } from './frontmatter.ts';

/** The folder's number is the task's id, so that a task whose file is broken keeps it. */
export type TaskLocation = { root: string; id: number; folder: string; dir: string };

export type Task = TaskLocation &
  Fields & {
    /** The Markdown after the frontmatter. */
    body: string;
    /** Values that could not be understood and read as unset, each with its file and line. */
    problems: string[];
  };

export type TaskFile = { task: Task; text: string; frontmatter: Frontmatter };

export const MAX_TASK_BYTES = 1024 * 1024;

/** To read one of these as unset would drop a gate or an edge. */
const ESSENTIAL = ['checks', 'repos', 'blocked_by', 'parent'];

export function readTask(location: TaskLocation): Task {
  return readTaskFile(location).task;
}

export function readTaskFile(location: TaskLocation): TaskFile {
  return parseTaskFile(location, readText(taskPath(location), MAX_TASK_BYTES));
}

export function parseTaskFile({ root, id, folder, dir }: TaskLocation, text: string | undefined): TaskFile {
  const path = `${dir}/task.md`;
  if (text === undefined) throw new TaskgateError('task_not_found', `${path} is gone. Run \`taskgate list\`.`);
  const frontmatter = readFrontmatter(text, path);
  const task: Task = { root, id, folder, dir, ...EMPTY_FIELDS, body: frontmatter.body, problems: [] };
  const seen = new Map<string, unknown>();
  for (const { key, value, start } of frontmatter.entries) {
    if (!Object.hasOwn(KINDS, key) || value === null || value === '') continue;
    const line = frontmatter.firstLine + start;
    const { read, expected } = KINDS[key as keyof Fields];
    const understood = read(value);
    if (seen.has(key) && `${seen.get(key)}` !== `${understood}`) throw broken(path, line, `${key} is given twice`);
    seen.set(key, understood);
    if (understood !== undefined) (task as Record<string, unknown>)[key] = understood;
    else if (key === 'parent' && /^none$/i.test(`${value}`)) continue;
    else {
      const problem = broken(path, line, `${key} should be ${expected}, not ${JSON.stringify(value).slice(0, 80)}`);
      if (ESSENTIAL.includes(key)) throw problem;
      task.problems.push(problem.message);
    }
  }
  if (!seen.has('status')) task.problems.push(broken(path, frontmatter.firstLine, 'status is missing').message);
  task.title ||= /^# +(\S.*)/m.exec(task.body)?.[1]?.trim() ?? folder;
  task.repos = task.repos.map((repo) => resolve(root, repo));
  return { task, text, frontmatter };
}

export function taskPath({ dir }: TaskLocation): string {
  return `${dir}/task.md`;
}

export function locate(root: string, folder: string): TaskLocation {
  return { root, id: Number.parseInt(folder, 10), folder, dir: `${root}/tasks/${folder}` };
}

/** Fields as task.md holds them. An unset one is left out, except the two lists that task-agent always writes. */
export function storedFields(root: string, fields: Partial<Fields>): Record<string, unknown> {
  const portable = (repo: string): string =>
    isAbsolute(repo) && isWithin(root, repo) ? relative(root, repo) || '.' : repo;
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([key, value]) => value !== undefined && Object.hasOwn(KINDS, key))
      .map(([key, value]) => {
        const unset = value === null || value === '' || (Array.isArray(value) && value.length === 0);
        if (unset && key !== 'projects' && key !== 'trips') return [key, undefined];
        return [key, key === 'repos' ? (value as string[]).map(portable) : value];
      }),
  );
}
