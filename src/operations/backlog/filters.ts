import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import { isOpen, localDay, OWNER_TYPES, PRIORITIES, readDay, STATUSES } from '../../tasks/fields.ts';
import { projectName } from '../../tasks/project-name.ts';
import { readProject } from '../../tasks/projects.ts';
import { resolveTask } from '../../tasks/resolve.ts';
import { allRows } from '../../tasks/rows.ts';
import { oneOf, ref } from './inputs.ts';
import type { Listed } from './outputs.ts';

const text = z.string();

/** The filters that choose work: `ready`, `claim` and `topology` take these. */
export const scopeFilters = {
  project: optional(text, "only this project's tasks"),
  labels: optional(z.array(text), 'only tasks with this label'),
  type: optional(text, 'only this type'),
  assignee: optional(text, 'only tasks assigned to this name'),
  owner_type: optional(oneOf(OWNER_TYPES), 'only tasks for this kind of owner'),
  parent: optional(ref(), "only this task's children"),
};

export const listFilters = () => ({
  status: optional(z.array(oneOf([...STATUSES, 'active', 'all', 'unknown'])), 'only this status'),
  ...scopeFilters,
  priority: optional(z.array(oneOf(PRIORITIES)), 'only this priority'),
  stage: optional(text, 'only this delivery stage, or invalid'),
  number: optional(z.int(), 'only this number'),
  trip: optional(text, "only this trip's tasks"),
  creator: optional(text, 'only tasks created by this name'),
  claimed_by: optional(text, 'only tasks that this name holds'),
  blocked_by: optional(ref(), 'only tasks that this one blocks'),
  discovered_from: optional(ref(), 'only tasks noticed during this one'),
  next_action: optional(text, 'only tasks whose next action holds this text'),
  estimate: optional(text, 'only this estimate'),
  search: optional(text, 'only tasks whose title or folder holds this text'),
  since: optional(text, 'only tasks created since 7d, 2w or YYYY-MM-DD, newest first'),
  due_by: optional(text, 'only tasks due on or before YYYY-MM-DD'),
  overdue: optional(z.boolean(), 'only open tasks that are past their due date'),
});

export const paging = {
  limit: optional(z.int().check(z.minimum(0)), 'at most this many (0: all)'),
  offset: optional(z.int().check(z.minimum(0)), 'skip this many'),
};

export type Filters = z.output<z.ZodMiniObject<ReturnType<typeof listFilters>>>;

type Test = (row: Listed) => boolean;

/** All the given filters must hold. An invalid task is left out unless it is asked for. */
export function matcher(filters: Filters, root: string, cwd: string): Test {
  const tests: Test[] = [];
  const when = <Value>(value: Value | undefined, test: (value: Value) => Test): void => {
    if (value !== undefined && value !== false && `${value}` !== '') tests.push(test(value));
  };
  const id = (other: string | number | undefined): number | undefined =>
    other === undefined ? other : resolveTask({ root }, other, cwd).id;
  const { status = [], stage, number } = filters;

  if (!status.includes('all') && !status.includes('cancelled') && !stage && !number)
    tests.push((row) => row.stage !== 'invalid');
  when(
    status,
    () => (row) =>
      status.some(
        (wanted) =>
          wanted === 'all' ||
          wanted === row.status ||
          (wanted === 'active' && row.status !== 'unknown' && isOpen(row.status)),
      ),
  );
  for (const key of ['type', 'assignee', 'owner_type', 'stage', 'creator', 'claimed_by', 'estimate'] as const) {
    when(filters[key], (wanted) => (row) => row[key]?.split(', ').some((value) => same(value, wanted)) ?? false);
  }
  when(filters.labels, (wanted) => (row) => wanted.every((label) => row.labels?.some((own) => same(own, label))));
  when(filters.priority, (wanted) => (row) => wanted.includes(row.priority));
  when(number, () => (row) => row.id === number);
  when(filters.project, (project) => inProject(root, project));
  when(filters.trip, (trip) => (row) => row.trips.some((link) => isLinkTo(link, trip)));
  when(id(filters.parent), (parent) => (row) => row.parent === parent);
  when(id(filters.blocked_by), (blocker) => (row) => row.blocked_by?.includes(blocker) ?? false);
  when(id(filters.discovered_from), (source) => (row) => row.discovered_from === source);
  when(filters.next_action, (part) => (row) => folded(row.next_action ?? '').includes(folded(part)));
  when(filters.search, (part) => (row) => folded(`${row.title}\n${row.slug}`).includes(folded(part)));
  when(filters.since && dayFrom(filters.since), (first) => (row) => (row.date ?? '') >= first);
  when(filters.due_by && dayFrom(filters.due_by, 1), (last) => (row) => Boolean(row.due && row.due <= last));
  when(
    filters.overdue && localDay(),
    (today) => (row) => Boolean(row.due && row.due < `${today}` && isOpen(row.status)),
  );
  return (row) => tests.every((test) => test(row));
}

/** `7d` and `2w` count back from today, or forwards if `direction` is 1. */
export function dayFrom(text: string, direction: 1 | -1 = -1): string {
  const [, amount, unit] = /^(\d{1,4})([dw])$/i.exec(text.trim().toLowerCase()) ?? [];
  const day = amount
    ? localDay(new Date(Date.now() + direction * Number(amount) * (unit === 'w' ? 7 : 1) * 86_400_000))
    : readDay(text);
  if (day) return day;
  throw new TaskgateError('validation_error', `"${text}" is not a day. Write it as 7d, 2w or 2027-01-31.`);
}

export function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

function same(a: string, b: string): boolean {
  return folded(a).replace(/^@/, '') === folded(b).replace(/^@/, '');
}

/** A project whose folder is gone still counts while a task links to it. Any other name is a typing mistake. */
function inProject(root: string, project: string): Test {
  const test = (row: Listed): boolean => row.projects.some((link) => isLinkTo(link, project));
  try {
    readProject(root, project);
  } catch (error) {
    if (!allRows({ root }).some(test)) throw error;
  }
  return test;
}

function isLinkTo(link: string, wanted: string): boolean {
  return link === wanted || link === `${wanted.replace(/\/$/, '')}/project.md` || projectName(link) === wanted;
}
