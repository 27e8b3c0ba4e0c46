import * as z from 'zod/mini';
import { issueGrant, issueProjectToken, projectLocks, removeProjectToken } from '../../access/project-tokens.ts';
import { TaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import { projectName } from '../../tasks/project-name.ts';
import { readProject } from '../../tasks/projects.ts';
import { readTask } from '../../tasks/task.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { task } from '../backlog/inputs.ts';
import { findTask, withIndexRoot } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';
import { project } from '../projects/project.ts';

export const rotate = defineOperation({
  input: z.strictObject({ project, remove: optional(z.boolean(), 'leave the project with no token, open to all') }),
  output: z.object({ slug: z.string(), token: z.nullable(z.string()) }),
  async run(input, context) {
    const { root } = workspaceOrNew(withIndexRoot(context));
    const { slug } = readProject(root, input.project);
    if (!input.remove) return { slug, token: await issueProjectToken(root, slug) };
    await removeProjectToken(root, slug);
    return { slug, token: null };
  },
});

export const grant = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({ id: z.int(), token: z.string() }),
  async run(input, context) {
    const task = readTask(findTask(context, input.task));
    const slugs = task.projects.map(projectName).filter((slug) => projectLocks(task.root).has(slug));
    if (slugs.length > 0) return { id: task.id, token: await issueGrant(task.root, slugs, task) };
    throw new TaskgateError(
      'validation_error',
      `Task ${task.id} is in no project that has a token, so it needs no grant.`,
    );
  },
});
