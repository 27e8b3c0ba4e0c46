import { relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { isWithin, mainCheckout, type Repository } from '../git/repository.ts';
import { resolveTask } from '../tasks/resolve.ts';
import { readTask, type Task } from '../tasks/task.ts';

/** A task as the ledger names it. A workspace inside the repository is relative to the common git directory. */
export const Holder = z.object({
  workspace: z.string(),
  id: z.number(),
  uid: z.nullable(z.string()),
  folder: z.string(),
  title: z.string(),
});
export type Holder = z.output<typeof Holder>;

export function holderOf({ root, id, uid, folder, title }: Task, repository: Repository): Holder {
  const workspace = isWithin(mainCheckout(repository), root) ? relative(repository.common_dir, root) : root;
  return { workspace, id, uid, folder, title };
}

/** It outlasts a rename or a renumbering of the task, and is fit for the name of a ref. */
export function keyOf({ uid, id }: Holder): string {
  return encodeURIComponent(uid ?? id);
}

export function workspaceOf(holder: Holder, repository: Repository): string {
  return resolve(repository.common_dir, holder.workspace);
}

/** A task keeps its holds when it is renamed or its workspace is moved. A copy of the workspace does not share them. */
export function isHolder(task: Task, holder: Holder, repository: Repository): boolean {
  const isHere = workspaceOf(holder, repository) === task.root;
  if (holder.uid === null) return isHere && holder.id === task.id;
  return holder.uid === task.uid && (isHere || !findHolder(holder, repository));
}

/** Undefined if the task is gone or unreadable. */
export function findHolder(holder: Holder, repository: Repository): Task | undefined {
  const root = workspaceOf(holder, repository);
  for (const ref of [holder.folder, holder.uid ?? String(holder.id)]) {
    try {
      const task = readTask(resolveTask({ root }, ref));
      if (holder.uid === null || task.uid === holder.uid) return task;
    } catch (error) {
      if (!(error instanceof TaskgateError)) throw error;
    }
  }
  return undefined;
}
