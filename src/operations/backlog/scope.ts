import { resolveTask } from '../../tasks/resolve.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { requireWorkspace, type Workspace } from '../../workspace/workspace.ts';
import type { Context } from '../operation.ts';

export function backlogOf(context: Context): Workspace {
  // A server has settled the root already.
  return context.caller && context.root ? { root: context.root } : requireWorkspace(withIndexRoot(context));
}

export function findTask(context: Context, ref: string | number): TaskLocation {
  return resolveTask(backlogOf(context), ref, context.cwd);
}

/** task-agent's scripts point the backlog commands, and only those, elsewhere with this variable. */
export function withIndexRoot({ cwd, root, env }: Context): Pick<Context, 'cwd' | 'root' | 'env'> {
  return { cwd, env, root: root ?? (env.TASKS_INDEX_ROOT || undefined) };
}
