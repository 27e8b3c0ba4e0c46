import { existsSync } from 'node:fs';
import { TaskgateError } from '../core/errors.ts';
import { timestamp } from '../core/time.ts';
import { updateFile } from '../store/update.ts';
import { type Fields, isOpen } from './fields.ts';
import { appendRecords, type Changes, unrecordedEdits } from './history.ts';
import { readStamp, stamped } from './stamp.ts';
import {
  MAX_TASK_BYTES,
  parseTaskFile,
  storedFields,
  type Task,
  type TaskFile,
  type TaskLocation,
  taskPath,
} from './task.ts';

/** Undefined leaves a field alone; null or an empty list unsets it. */
export type TaskChange = Partial<Fields> & { body?: string };

/** How the history describes a change. A claim is recorded even when it changes nothing, because that renews it. */
export type Cause = { kind?: 'edit' | 'claim' | 'release'; reason?: string | undefined; via?: string | undefined };

/**
 * Changes task.md, records the change and raises the revision. It applies no gates. `change` is asked again after a
 * lost race; it returns undefined to change nothing, or throws to refuse.
 */
export async function updateTask(...call: Parameters<typeof updateTaskFile>): Promise<Task> {
  return (await updateTaskFile(...call)).task;
}

export async function updateTaskFile(
  location: TaskLocation,
  actor: string,
  change: (task: Task, file: TaskFile) => TaskChange | undefined,
  cause: Cause = {},
): Promise<TaskFile> {
  let result: TaskFile | undefined;
  await updateFile(taskPath(location), (text) => {
    const file = parseTaskFile(location, text);
    result = file;
    const wanted = change(file.task, file);
    if (!wanted) return undefined;
    const { body = file.task.body, ...fields } = withConsequences(file.task, wanted);
    const changes = differences(file.task, fields);
    const values = storedFields(
      location.root,
      Object.fromEntries(Object.entries(changes).map(([key, { to }]) => [key, to])),
    );
    if (body !== file.task.body) changes.body = { from: file.task.body, to: body };
    const identity = mendedIdentity(file);
    for (const [key, to] of Object.entries(identity)) changes[key] = { from: writtenValue(file, key), to };
    if (Object.keys(changes).length === 0 && cause.kind !== 'claim') return undefined;

    const next = stamped({ ...file.frontmatter, body }, { ...identity, ...values });
    result = checked(location, next.text);
    const stamp = readStamp(file.text);
    const common = { at: timestamp(), write: next.write, follows: stamp.write };
    const { count } = unrecordedEdits(file.task, stamp);
    const handEdits = count > 0 ? [{ ...common, actor: 'unknown', kind: 'hand_edit', count }] : [];
    appendRecords(location, [...handEdits, { ...common, actor, kind: 'edit', ...cause, changes }]);
    return next.text;
  }).catch((error) => {
    if (existsSync(location.dir)) throw error;
    throw new TaskgateError('task_not_found', `${location.dir} was renamed or removed. Run the command again.`);
  });
  return result as TaskFile;
}

/** Reads back what is about to be written, so that no command can leave a task unreadable. */
export function checked(location: TaskLocation, text: string): TaskFile {
  if (Buffer.byteLength(text) > MAX_TASK_BYTES) {
    throw new TaskgateError(
      'validation_error',
      'task.md would be over its limit of 1 MiB. Put long text in another file.',
    );
  }
  try {
    return parseTaskFile(location, text);
  } catch (error) {
    throw new TaskgateError(
      'validation_error',
      `Nothing was changed, because the result could not be read back: ${(error as Error).message}`,
    );
  }
}

function withConsequences(task: Task, wanted: TaskChange): TaskChange {
  if (!wanted.status || wanted.status === task.status) return wanted;
  return {
    completed_at: wanted.status === 'completed' ? timestamp() : null,
    ...(!isOpen(wanted.status) || wanted.status === 'planned' ? { claimed_by: null } : {}),
    ...(task.stage === 'invalid' ? { stage: null } : {}),
    ...wanted,
  };
}

function differences(task: Task, fields: Partial<Fields>): Changes {
  const pairs = Object.entries(fields).map(([key, to]) => [key, { from: task[key as keyof Fields], to }] as const);
  // A value that could not be read looks unset, and setting it must still replace it.
  const unreadable = (key: string): boolean => task.problems.some((problem) => problem.includes(`: ${key} should be`));
  return Object.fromEntries(
    pairs.filter(
      ([key, { from, to }]) => to !== undefined && (JSON.stringify(from) !== JSON.stringify(to) || unreadable(key)),
    ),
  );
}

/** `id` and `slug` repeat the folder's name for task-agent's sake, and follow it when it changes. */
export function mendedIdentity(file: TaskFile): { id?: number; slug?: string } {
  const { id, folder } = file.task;
  return {
    ...(Number(writtenValue(file, 'id') ?? id) === id ? {} : { id }),
    ...((writtenValue(file, 'slug') ?? folder) === folder ? {} : { slug: folder }),
  };
}

export function writtenValue({ frontmatter }: TaskFile, name: string): unknown {
  return frontmatter.entries.find(({ key }) => key === name)?.value;
}
