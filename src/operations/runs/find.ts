import { resolveTask } from '../../tasks/resolve.ts';
import { readTask, type Task } from '../../tasks/task.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import type { Context } from '../operation.ts';

export function taskAt(context: Context, ref: string | number): Task {
  return readTask(resolveTask(requireWorkspace(context), ref, context.cwd));
}
