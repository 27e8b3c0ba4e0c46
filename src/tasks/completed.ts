import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isOpen } from './fields.ts';
import { foldersNumbered } from './folders.ts';
import { allRows, type Row } from './rows.ts';
import { criteriaOf, sectionText } from './sections.ts';
import { locate, readTask, type Task, type TaskLocation } from './task.ts';
import { updateTask } from './update.ts';

const CONTRACT_SECTIONS = ['Hard Constraints', 'Review Gates', 'Required Verification'];

/** Completes each ancestor whose last child this was, unless it has gates of its own. Safe to repeat. */
export async function afterCompletion(location: TaskLocation, actor: string): Promise<void> {
  const { root } = location;
  const visited = new Set<number>();
  for (let { parent } = readTask(location); parent !== null && !visited.has(parent); ) {
    visited.add(parent);
    const [folder, twin] = foldersNumbered(root, parent);
    const rows = allRows({ root });
    if (!folder || twin || rows.find(({ slug }) => slug === folder)?.status === 'unknown') return;
    const task = await updateTask(
      locate(root, folder),
      actor,
      (task) =>
        isOpen(task.status) && !hasOwnGates(task) && isDone(task, rows)
          ? { status: 'completed', status_detail: null }
          : undefined,
      { reason: 'its last child completed' },
    );
    if (task.status !== 'completed') return;
    parent = task.parent;
  }
}

function hasOwnGates(task: Task): boolean {
  return (
    task.checks.length > 0 ||
    criteriaOf(task.body).length > 0 ||
    CONTRACT_SECTIONS.some((heading) => !/^([-*]\s*)?(none\.?)?$/i.test(sectionText(task.body, heading) ?? '')) ||
    ['task_contract.json', 'reviews'].some((name) => existsSync(join(task.dir, name)))
  );
}

/** A cancelled child is no longer waited for, but a parent with only such children has had nothing done. */
function isDone(task: Task, rows: Row[]): boolean {
  const children = rows.filter(({ parent }) => parent === task.id);
  const waiting = rows.some(({ id, status }) => task.blocked_by.includes(id) && status !== 'completed');
  return (
    !waiting && children.some(({ status }) => status === 'completed') && !children.some(({ status }) => isOpen(status))
  );
}
