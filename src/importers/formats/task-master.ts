import * as z from 'zod/mini';
import { foreignTask } from '../foreign.ts';
import { assertFewEnough, isObject } from '../input.ts';
import { type Incoming, newSource, type Source, skip, tryRecord } from '../source.ts';
import { prose, readFields, required, text, texts } from '../values.ts';
import { meaningOf } from '../words.ts';

const Task = z.object({
  id: required,
  title: required,
  description: prose,
  details: prose,
  testStrategy: prose,
  status: text,
  priority: text,
  dependencies: texts,
  acceptanceCriteria: prose,
  tags: texts,
  assignee: text,
  createdAt: text,
  implementationApproach: prose,
  technicalConstraints: prose,
  subtasks: z.nullish(z.array(z.unknown())),
  // Often the word "undefined". The nesting says the same, reliably.
  parentId: text,
  parentTaskId: text,
});
type Task = z.output<typeof Task>;

export function isTaskMaster(document: unknown): boolean {
  return tagsOf(document).some(([, tasks]) => tasks.some((task) => isObject(task) && 'id' in task && 'title' in task));
}

/** Ids repeat across tags, so a task is known as `tag/4` and a subtask as `tag/4.1`. */
export function readTaskMaster(path: string, document: unknown): Source {
  const source = newSource('task-master', path);
  const tags = tagsOf(document);
  for (const [tag, records] of tags) {
    assertFewEnough(records.length, path);
    const topLevel = idsOf(records);
    const read = (list: unknown[], parent?: Task): void => {
      const siblings = idsOf(list);
      for (const [index, record] of list.entries()) {
        const own = (isObject(record) && record.id) || `(item ${index + 1})`;
        const name = `${tag}/${parent ? `${parent.id}.` : ''}${own}`;
        const count = source.tasks.length;
        tryRecord(source, name, () => {
          const [task, rest] = readFields(Task, record, name);
          const warnings: string[] = [];
          const resolve = (ref: string): string => {
            if (!parent || ref.includes('.')) return ref;
            if (siblings.has(ref) && ref !== task.id) return `${parent.id}.${ref}`;
            if (!topLevel.has(ref)) return `${parent.id}.${ref}`;
            warnings.push(`its dependency ${ref} names no sibling, so it is read as task ${ref}`);
            return ref;
          };
          const blocked_by = task.dependencies.map((ref) => `${tag}/${resolve(ref)}`);
          const labels = tags.length > 1 ? [...task.tags, tag] : task.tags;
          source.tasks.push(toIncoming(task, parent, { tag, blocked_by, labels, rest, warnings }));
          if (!parent) read(task.subtasks ?? [], task);
          else if (task.subtasks?.length)
            warnings.push('its own subtasks are left out: task-master nests only one level');
        });
        if (source.tasks.length === count && isObject(record) && Array.isArray(record.subtasks))
          for (const id of idsOf(record.subtasks)) skip(source, `${name}.${id}`, 'its parent could not be read');
      }
    };
    read(records);
  }
  if (tags.length > 1) {
    const names = tags.map(([tag]) => tag).join(', ');
    source.warnings.push(
      `Every tag is imported, as a label: ${names}. If one is a copy of another, cancel its tasks before any run`,
    );
  }
  return source;
}

type Reading = {
  tag: string;
  blocked_by: string[];
  labels: string[];
  rest: Record<string, unknown>;
  warnings: string[];
};

function toIncoming(task: Task, parent: Task | undefined, { tag, labels, ...reading }: Reading): Incoming {
  // task-master offers a subtask only while its parent is being worked on. Here it would be ready on its own.
  const above = parent && meaningOf(parent.status ?? 'pending');
  const follows =
    parent && above !== 'planned' && above !== 'in_progress' && meaningOf(task.status ?? 'pending') === 'planned';
  if (follows)
    reading.warnings.push(`it is pending under a task that is ${parent.status}, so it is not offered as work`);
  return foreignTask({
    id: `${tag}/${parent ? `${parent.id}.` : ''}${task.id}`,
    parent: parent && `${tag}/${parent.id}`,
    status: follows ? (above === 'cancelled' ? above : 'deferred') : task.status,
    title: task.title,
    priority: task.priority ?? parent?.priority,
    created: task.createdAt,
    summary: task.description,
    criteria: task.acceptanceCriteria,
    fields: { labels, assignee: task.assignee },
    sections: [
      ['Details', task.details],
      ['Implementation Approach', task.implementationApproach],
      ['Technical Constraints', task.technicalConstraints],
      ['Test Strategy', task.testStrategy],
    ],
    ...reading,
  });
}

/** The legacy shape has no tags, and task-master itself moves its tasks to `master`. */
function tagsOf(document: unknown): [tag: string, tasks: unknown[]][] {
  if (!isObject(document)) return [];
  const tags = Object.entries(Array.isArray(document.tasks) ? { master: document } : document);
  return tags.flatMap(([tag, value]) => (isObject(value) && Array.isArray(value.tasks) ? [[tag, value.tasks]] : []));
}

function idsOf(records: unknown[]): Set<string> {
  return new Set(records.filter(isObject).map(({ id }) => `${id}`.trim()));
}
