import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { readOrigin } from '../../importers/origin.ts';
import { PRIORITIES } from '../../tasks/fields.ts';
import { projectName } from '../../tasks/project-name.ts';
import { byUrgency } from '../../tasks/ready.ts';
import type { Row } from '../../tasks/rows.ts';
import { locate, readTask } from '../../tasks/task.ts';
import { folded } from '../backlog/filters.ts';
import { line } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { Card, cardOf } from './card.ts';
import { fileCache } from './file-cache.ts';
import { byColumn, Column, surveyOf } from './survey.ts';

const texts = z.array(z.string());

const bodies = fileCache<string>();

const input = z.strictObject({
  search: optional(line(), 'words in the title, text, labels, people or an imported id; or a number'),
  priority: optional(z.enum(PRIORITIES), 'only this priority'),
  labels: optional(z.array(line()), 'only tasks with this label'),
  project: optional(line(), "only this project's tasks"),
  limit: optional(z.int().check(z.minimum(1), z.maximum(500)), 'cards in each column (default: 25)'),
});

export const columns = defineOperation({
  input,
  output: z.object({
    columns: z.array(z.object({ name: Column, total: z.number(), cards: z.array(Card) })),
    /** Of the whole backlog, whatever the filters. */
    total: z.number(),
    labels: texts,
    projects: texts,
  }),
  run({ limit = 25, ...filters }, context) {
    const survey = surveyOf(context);
    const { rows } = survey;
    const grouped = byColumn(survey, rows.filter(matcher(survey.root, filters)));
    return {
      columns: Column.options.map((name) => {
        const first = grouped[name].sort(name === 'done' ? latestFirst : byUrgency).slice(0, limit);
        return { name, total: grouped[name].length, cards: first.map((row) => cardOf(survey, row)) };
      }),
      total: rows.length,
      labels: distinct(rows.flatMap(({ labels = [] }) => labels)),
      projects: distinct(rows.flatMap(({ projects }) => projects.map(projectName))),
    };
  },
});

function matcher(root: string, filters: z.output<typeof input>): (row: Row) => boolean {
  const { search = '', priority, labels = [], project } = filters;
  const words = folded(search).split(/\s+/).filter(Boolean);
  const hasWords = (row: Row): boolean => {
    const text = folded(
      [row.title, row.labels, row.assignee, row.claimed_by, readOrigin(row.imported_from)?.id].join(' '),
    );
    const missing = words.filter((word) => !text.includes(word) && Number(word.replace(/^#/, '')) !== row.id);
    const body = missing.length > 0 ? searchableBody(root, row) : '';
    return missing.every((word) => body.includes(word));
  };
  return (row) =>
    (!priority || row.priority === priority) &&
    labels.every((label) => row.labels?.includes(label)) &&
    (!project || row.projects.map(projectName).includes(project)) &&
    (words.length === 0 || hasWords(row));
}

/** Without its sections' headings, which every task shares. */
function searchableBody(root: string, { path, slug }: Row): string {
  const read = (): string => folded(readTask(locate(root, slug)).body.replace(/^## .*/gm, ''));
  return bodies(`${root}/${path}/task.md`, read) ?? '';
}

function latestFirst(a: Row, b: Row): number {
  const first = a.completed_at ?? '';
  const second = b.completed_at ?? '';
  return first === second ? b.id - a.id : first < second ? 1 : -1;
}

function distinct(values: string[]): string[] {
  return [...new Set(values)].sort().slice(0, 500);
}
