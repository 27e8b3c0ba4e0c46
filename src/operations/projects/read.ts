import * as z from 'zod/mini';
import { asTaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import { projectName } from '../../tasks/project-name.ts';
import { projectSlugs, readProject } from '../../tasks/projects.ts';
import { allRows, countByStatus, type Row } from '../../tasks/rows.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { withIndexRoot } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';
import { Project, project } from './project.ts';

const Counted = z.extend(Project, { tasks: z.record(z.string(), z.int()) });

export const get = defineOperation({
  input: z.strictObject({ project }),
  output: Counted,
  run(input, context) {
    const workspace = workspaceOrNew(withIndexRoot(context));
    return counted(readProject(workspace.root, input.project), allRows(workspace));
  },
});

export const list = defineOperation({
  input: z.strictObject({ all: optional(z.boolean(), 'archived projects too') }),
  output: z.array(Counted),
  run({ all }, context) {
    const workspace = workspaceOrNew(withIndexRoot(context));
    const rows = allRows(workspace);
    const projects = projectSlugs(workspace.root).flatMap((slug) => {
      try {
        return [readProject(workspace.root, slug)];
      } catch (error) {
        context.report?.({ kind: 'event', text: `warning: ${asTaskgateError(error).message}` });
        return [];
      }
    });
    return projects.filter(({ status }) => all || status !== 'archived').map((found) => counted(found, rows));
  },
});

function counted(found: z.output<typeof Project>, rows: Row[]): z.output<typeof Counted> {
  return {
    ...found,
    tasks: countByStatus(rows.filter(({ projects }) => projects.map(projectName).includes(found.slug))),
  };
}
