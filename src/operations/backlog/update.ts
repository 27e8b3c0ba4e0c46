import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { usesDelivery } from '../../tasks/projects.ts';
import {
  asBullets,
  asSectionText,
  bullets,
  CRITERIA,
  criteriaOf,
  sectionText,
  singleLine,
  withSection,
} from '../../tasks/sections.ts';
import type { Task } from '../../tasks/task.ts';
import type { TaskChange } from '../../tasks/update.ts';
import { defineOperation } from '../operation.ts';
import { changeTask, taskToChange } from './change.ts';
import { actorName, filled, revision, task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';
import { recordFields, recordInputs, splitLabels, title } from './record-inputs.ts';

const LISTS = ['labels', 'checks', 'repos', 'projects', 'trips'] as const;

export const update = defineOperation({
  input: z.strictObject({
    task,
    title: optional(title, 'one line'),
    ...recordInputs,
    add: optional(z.boolean(), 'add to the lists that are given instead of replacing them'),
    remove_labels: optional(z.array(z.string()), 'a label to take off'),
    revision,
    as: actorName,
  }),
  output: Changed,
  async run(input, context) {
    const { task: ref, add, revision: _revision, as: _as, ...given } = input;
    if (Object.values(given).every((value) => value === undefined)) {
      throw new TaskgateError('validation_error', 'Nothing to change. Give a field, such as --priority high.');
    }
    const location = taskToChange(context, ref);
    const fields = recordFields(input, location.root, context.cwd);
    const change = (task: Task): TaskChange => {
      const next: TaskChange = {
        ...fields,
        title: input.title && singleLine(input.title),
        body: newBody(task.body, input),
      };
      for (const key of add ? LISTS : []) next[key] &&= [...new Set([...task[key], ...next[key]])];
      const unwanted = splitLabels(input.remove_labels);
      if (unwanted) next.labels = (next.labels ?? task.labels).filter((label) => !unwanted.includes(label));
      return { ...next, stage: next.projects && stageIn(task, next.projects) };
    };
    const { parent } = fields;
    if (parent == null) return presentFile(await changeTask(location, input, context, change));

    const { changeEdges } = await import('../../tasks/edges.ts');
    const file = await changeEdges(location.root, location.folder, (assertAcyclic) =>
      changeTask(location, input, context, (task) => {
        assertAcyclic({ ...task, parent });
        return change(task);
      }),
    );
    return presentFile(file);
  },
});

export const setTitle = defineOperation({
  input: z.strictObject({ task, title: described(filled(), 'one line'), revision, as: actorName }),
  output: Changed,
  run: (input, context) => update.run(input, context),
});

export const attach = defineOperation({
  input: z.strictObject({
    task,
    kind: z.enum(['projects', 'trips']),
    paths: described(z.prefault(z.array(filled()), []), 'relative to the root; none clears the list'),
    add: optional(z.boolean(), 'add to the list instead of replacing it'),
    revision,
    as: actorName,
  }),
  output: Changed,
  run: ({ kind, paths, ...rest }, context) => update.run({ ...rest, [kind]: paths }, context),
});

function newBody(
  body: string,
  { summary, criteria, add }: { summary?: string; criteria?: string[]; add?: boolean },
): string {
  const summarised = summary === undefined ? body : withSection(body, 'Summary', asSectionText(summary));
  if (!criteria) return summarised;
  const known = add ? criteriaOf(body) : [];
  const fresh = asBullets([...new Set(criteria.map(singleLine))].filter((item) => item && !known.includes(item)));
  // Added criteria go below the section as it is written, with its ticks and remarks.
  const written = sectionText(body, CRITERIA) ?? '';
  const kept = bullets(written).length > 0 ? written : asBullets(known);
  return withSection(summarised, CRITERIA, [add && kept, fresh].filter(Boolean).join('\n'));
}

function stageIn({ root, stage }: Task, projects: string[]): string | null {
  return usesDelivery(root, projects) ? (stage ?? 'new') : stage === 'invalid' ? stage : null;
}
