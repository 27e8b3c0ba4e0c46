import type { Hosted } from '../../access/workspaces.ts';
import { present } from '../../operations/backlog/outputs.ts';
import { readRow } from '../../tasks/rows.ts';
import { isTaskFolder } from '../../workspace/own-files.ts';
import type { Subject } from './subjects.ts';

/** An event with no workspace is for every reader. */
export type Event = { event: string; workspace?: string; data: string };

/** Says how a subject stands now. An event is never a difference, so getting it twice does no harm. */
export function describe({ name: workspace, root }: Hosted, { event, key }: Subject): Event {
  const task = key && event !== 'project' ? { id: Number.parseInt(key, 10), slug: key } : {};
  const data = { workspace, ...task, ...(event === 'project' && { slug: key }) };
  return { event, workspace, data: JSON.stringify(event === 'task' ? { ...data, task: rowOf(root, `${key}`) } : data) };
}

export function bare(event: string, workspace?: string): Event {
  return { event, workspace, data: JSON.stringify({ workspace }) };
}

function rowOf(root: string, folder: string): object | null {
  if (!isTaskFolder(root, folder)) return null;
  const row = readRow(root, folder);
  try {
    return present(root, row);
  } catch {
    // Its history cannot be read, which `task_get` will report.
    return row;
  }
}
