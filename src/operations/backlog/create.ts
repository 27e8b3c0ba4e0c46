import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { createTask, type NewTask } from '../../tasks/create.ts';
import { STATUSES } from '../../tasks/fields.ts';
import { projectName } from '../../tasks/project-name.ts';
import { readProject, usesDelivery } from '../../tasks/projects.ts';
import { resolveTask } from '../../tasks/resolve.ts';
import { readTaskFile } from '../../tasks/task.ts';
import { isProjectFolder } from '../../workspace/own-files.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { defineOperation } from '../operation.ts';
import { actorName, filled, line, oneOf, ref } from './inputs.ts';
import { listed, presentFile } from './outputs.ts';
import { recordFields, recordInputs } from './record-inputs.ts';
import { withIndexRoot } from './scope.ts';

export const create = defineOperation({
  input: z.strictObject({
    title: described(line(), 'one line'),
    ...recordInputs,
    slug: optional(line(200), "the folder's name after its number (default: from the title)"),
    after: optional(z.array(ref()).check(z.maxLength(500)), 'a task that must complete first'),
    status: optional(oneOf(STATUSES), 'default: planned'),
    idempotency_key: optional(filled(200), 'a repeat with the same key returns the same task'),
    as: actorName,
  }),
  output: listed(() => ({ revision: z.int(), reused: z.boolean() })),
  async run(input, context) {
    const workspace = workspaceOrNew(withIndexRoot(context));
    const { root } = workspace;
    const record = recordFields(input, root, context.cwd);
    const blocked_by = [...new Set(input.after?.map((other) => resolveTask(workspace, other, context.cwd).id))];
    assertNotArchived(root, record.projects ?? []);
    const fields: NewTask = {
      ...record,
      ...{ title: input.title, summary: input.summary, slug: input.slug, criteria: input.criteria?.filter(Boolean) },
      ...{ blocked_by, status: input.status, request_id: input.idempotency_key },
      stage: usesDelivery(root, record.projects ?? []) ? 'new' : null,
    };
    const actor = input.as ?? context.actor;
    const { parent } = record;

    // Only its parent waits on a new task, so it takes a parent and a blocker to close a cycle.
    const task =
      parent == null || blocked_by.length === 0
        ? await createTask(workspace, fields, actor)
        : await (await import('../../tasks/edges.ts')).changeEdges(root, undefined, (assertAcyclic) =>
            createTask(workspace, fields, actor, (id) => assertAcyclic({ id, status: 'planned', parent, blocked_by })),
          );
    return { ...presentFile(readTaskFile(task)), reused: task.reused };
  },
});

function assertNotArchived(root: string, links: string[]): void {
  const archived = links
    .map(projectName)
    .find((slug) => isProjectFolder(root, slug) && readProject(root, slug).status === 'archived');
  if (archived)
    throw new TaskgateError(
      'validation_error',
      `Project ${archived} is archived. Choose another, or change the Status in its project.md.`,
    );
}
