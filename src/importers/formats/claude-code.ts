import { join } from 'node:path';
import * as z from 'zod/mini';
import { foreignTask } from '../foreign.ts';
import { isObject, parseJson, readTaskText } from '../input.ts';
import { newSource, type Source, skip, tryRecord } from '../source.ts';
import { prose, readFields, required, text, texts } from '../values.ts';

/** Claude Code writes `3.json`, and the plain task graphs modelled on it `task_3.json`. */
export const LIST_FILE = /^(task[_-])?\d+\.json$/;

const Task = z.object({
  id: required,
  subject: required,
  description: prose,
  status: text,
  owner: text,
  blocks: texts,
  blockedBy: texts,
});

export function isListTask(record: unknown): boolean {
  return isObject(record) && 'id' in record && ('subject' in record || 'blockedBy' in record);
}

export function readTaskList(dir: string, names: string[]): Source {
  const source = newSource('claude-code', dir);
  const blocks = new Map<string, string[]>();
  for (const name of names) {
    tryRecord(source, name, () => {
      const record = parseJson(readTaskText(join(dir, name)), name);
      const { title, ...untitled } = isObject(record) ? record : {};
      const [task, rest] = readFields(Task, { subject: title, ...untitled }, name);
      const metadata = isObject(rest.metadata) ? rest.metadata : {};
      if (task.status === 'deleted') return skip(source, name, 'deleted');
      if (metadata._internal) return skip(source, name, 'internal to Claude Code');
      blocks.set(task.id, task.blocks);
      source.tasks.push(
        foreignTask({
          id: task.id,
          title: task.subject,
          status: task.status,
          summary: task.description,
          priority: [rest.priority, metadata.priority].find((value) => typeof value === 'string'),
          blocked_by: task.blockedBy,
          fields: { assignee: task.owner },
          rest,
        }),
      );
    });
  }
  // Each edge should be stored on both ends, and sometimes is on only one.
  const byId = new Map(source.tasks.map((task) => [task.id, task]));
  for (const [blocker, ids] of blocks) {
    for (const id of ids) {
      if (byId.has(id)) byId.get(id)?.blocked_by.push(blocker);
      else byId.get(blocker)?.warnings.push(`it blocks ${id}, which was not imported`);
    }
  }
  return source;
}
