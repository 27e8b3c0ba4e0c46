import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { requireRepository } from '../../git/repository.ts';
import { type Fields, OWNER_TYPES, PRIORITIES, readDay } from '../../tasks/fields.ts';
import { storedLink } from '../../tasks/projects.ts';
import { resolveTask } from '../../tasks/resolve.ts';
import { filled, line, MAX_PROSE, oneOf, ref } from './inputs.ts';

const few = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> => z.array(item).check(z.maxLength(500));

/** The fields that a task is created with and can later be given. Empty text unsets one. */
export const recordInputs = {
  summary: optional(line(MAX_PROSE), 'what is wanted, in Markdown'),
  criteria: optional(few(line(10_000)), 'an acceptance criterion'),
  checks: optional(few(line(10_000)), 'a command that must pass'),
  repos: optional(few(line(4096)), 'a repository to work in'),
  parent: optional(ref(), 'the task that this is part of'),
  projects: optional(few(line()), "a project's slug or path"),
  trips: optional(few(line()), "a trip's path"),
  type: optional(line(100), 'such as feature, bug or chore'),
  priority: optional(oneOf(PRIORITIES), 'how soon; a new task is medium'),
  labels: optional(few(line(200)), 'a label'),
  assignee: optional(line(200), 'who should do it'),
  owner_type: optional(oneOf([...OWNER_TYPES, '']), 'whom it is for'),
  next_action: optional(line(), 'the next step'),
  due: optional(
    line().check(z.refine((text) => text === '' || readDay(text) !== undefined, 'expected a date such as 2027-01-31')),
    'YYYY-MM-DD',
  ),
  estimate: optional(line(100), 'such as 2h or 3 points'),
  discovered_from: optional(ref(), 'the task during which this was noticed'),
};

export const title = filled();

export type RecordInput = z.output<z.ZodMiniObject<typeof recordInputs>>;

/** Turns names into what task.md stores, refusing any that names nothing. */
export function recordFields(input: RecordInput, root: string, cwd: string): Partial<Fields> {
  const text = (value: string | undefined): string | null | undefined => (value === '' ? null : value);
  const number = (value: string | number | undefined): number | null | undefined =>
    value === undefined ? undefined : value === '' ? null : resolveTask({ root }, value, cwd).id;
  const list = (items: string[] | undefined, convert: (item: string) => string = String): string[] | undefined =>
    items && [...new Set(items.filter(Boolean).map(convert))];
  return {
    checks: list(input.checks),
    repos: list(input.repos, (dir) => requireRepository(resolve(cwd, dir)).worktree),
    parent: number(input.parent),
    projects: list(input.projects, (link) => storedLink(root, 'projects', link)),
    trips: list(input.trips, (link) => storedLink(root, 'trips', link)),
    type: text(input.type),
    priority: input.priority,
    labels: list(splitLabels(input.labels)),
    assignee: text(input.assignee),
    owner_type: input.owner_type === '' ? null : input.owner_type,
    next_action: text(input.next_action),
    due: input.due ? readDay(input.due) : text(input.due),
    estimate: text(input.estimate),
    discovered_from: number(input.discovered_from),
  };
}

export function splitLabels(labels: string[] | undefined): string[] | undefined {
  return labels?.flatMap((label) => label.split(',')).map((label) => label.trim());
}
