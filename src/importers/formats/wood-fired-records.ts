import { isObject } from '../input.ts';

export type Row = Record<string, unknown>;

export type Records = Record<'tasks' | 'projects' | 'comments' | 'edges' | 'tags', Row[]> & {
  /** The most tasks that any page says there are. */
  total: number;
};

const STATUSES = ['open', 'in_progress', 'done', 'closed', 'blocked', 'backlogged'];
const CLI_PAGE = 50;

export function isWoodFired(document: unknown): boolean {
  return collectRecords([document]).tasks.some(
    (task) =>
      /^\d+$/.test(`${task.id}`) &&
      STATUSES.includes(`${task.status}`) &&
      ('project_id' in task || (isObject(document) && 'success' in document)),
  );
}

/** There is no export, so people save responses and tables. Each record is known by its fields, whatever wraps it. */
export function collectRecords(documents: unknown[]): Records {
  const records: Records = { tasks: [], projects: [], comments: [], edges: [], tags: [], total: 0 };
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) for (const item of value) visit(item);
    if (!isObject(value)) return;
    // In a dependency row `id` is the row's own, and both forms point from the blocker to the blocked task.
    if ('blocks_task_id' in value) records.edges.push({ from: value.task_id, to: value.blocks_task_id });
    else if ('from' in value && 'to' in value) records.edges.push(value);
    else if ('task_id' in value) records['tag' in value ? 'tags' : 'comments'].push(value);
    else if ('title' in value || ('id' in value && 'status' in value)) records.tasks.push(value);
    else if ('id' in value && 'name' in value) records.projects.push(value);
    else {
      const before = records.tasks.length;
      visit(Object.values(value));
      const count = records.tasks.length - before;
      // The CLI counts only its own page, so a full one may not be the last.
      const stated = Number(value.total) || ('success' in value && count === CLI_PAGE ? count + 1 : 0);
      if (count > 0) records.total = Math.max(records.total, stated);
    }
  };
  visit(documents);
  return records;
}
