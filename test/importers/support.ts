import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readHistory } from '../../src/tasks/history.ts';
import { allRows } from '../../src/tasks/rows.ts';
import { criteriaOf } from '../../src/tasks/sections.ts';
import { locate, readTaskFile } from '../../src/tasks/task.ts';
import { backlog } from '../support/backlog.ts';
import { PROJECT } from '../support/scratch.ts';

export const fixture = (name: string) => join(PROJECT, 'test/fixtures/imports', name);

export function importer(files = {}) {
  const space = backlog(files);
  return {
    ...space,
    import: (path, input = {}) => space.call('backlog_import', { path, ...input }),
    tasks: () => tasksIn(space.root),
  };
}

/** The tasks in order of number, as they read from disk. */
function tasksIn(root: string) {
  return allRows({ root })
    .toReversed()
    .map(({ slug }) => {
      const file = readTaskFile(locate(root, slug));
      const history = readHistory(file);
      const notes = history.flatMap((entry) => (entry.kind === 'note' ? [`${entry.actor}: ${entry.text}`] : []));
      return { ...file.task, text: file.text, criteria: criteriaOf(file.task.body), history, notes };
    });
}

export const warningsOf = ({ sources }) =>
  sources.flatMap(({ warnings }) => warnings.map(({ record, message }) => `${record}: ${message}`));

/** Beads lines from `id: [blockers]`. */
export const beads = (graph: Record<string, string[]>, more = (_id: string) => ({})) =>
  Object.entries(graph)
    .map(([id, blockers]) => {
      const dependencies = blockers.map((depends_on_id) => ({ depends_on_id, type: 'blocks' }));
      return `${JSON.stringify({ id, title: `Do ${id}`, status: 'open', priority: 2, dependencies, ...more(id) })}\n`;
    })
    .join('');

export function contentsOf(dir: string) {
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(dir, path)).isFile(),
  );
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(dir, path), 'latin1')]));
}
