import * as z from 'zod/mini';
import { archiveProject } from '../../tasks/projects.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { withIndexRoot } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';
import { Project, project } from './project.ts';

export const archive = defineOperation({
  input: z.strictObject({ project }),
  output: Project,
  run: (input, context) => archiveProject(workspaceOrNew(withIndexRoot(context)).root, input.project),
});
