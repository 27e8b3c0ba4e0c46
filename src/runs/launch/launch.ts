import { insideAgentSandbox } from '../../agents/caller.ts';
import { TaskgateError } from '../../core/errors.ts';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import type { Plan } from '../records/launch.ts';
import { WATCHER_COMMAND } from '../watch/protocol.ts';
import { deferred, detach, type Standby, type Supervisor } from './detach.ts';

export type Manner = {
  env: NodeJS.ProcessEnv;
  /** Supervise in this process, which then stops the run when it is interrupted. */
  foreground?: AbortSignal | undefined;
  reattaching?: boolean | undefined;
  /** For the application. It goes to the watcher down a pipe, and is never stored. */
  destination?: string | null | undefined;
  standby?: Standby | undefined;
};

/** Called before a launch is planned, so that the watcher loads meanwhile. */
export function wakeWatcher({ id, root }: TaskLocation, env: NodeJS.ProcessEnv): Standby {
  const remedy = `continue with \`taskgate run ${id}\``;
  return detach({ command: WATCHER_COMMAND, name: String(id), cwd: root, env, remedy });
}

/** Hands a planned launch to its watcher. */
export async function startWatcher(
  task: Task,
  plan: Plan,
  { env, foreground, reattaching = false, destination = null, standby }: Manner,
): Promise<Supervisor> {
  const { root, folder } = task;
  if (!foreground) {
    const watcher = standby ?? wakeWatcher(task, env);
    return watcher.assign((boundary) => ({ root, folder, plan, boundary, reattaching, destination }));
  }
  const [{ FOREGROUND, takeTask }, { drive }] = [await import('../watch/take.ts'), await import('../watch/drive.ts')];
  const owner = await takeTask(task, plan, FOREGROUND, { reattaching });
  owner.destination = destination;
  foreground.addEventListener('abort', () => owner.stop());
  if (foreground.aborted) owner.stop();
  const underWay = deferred<void>();
  const ended = drive(owner, { underWay: underWay.resolve });
  ended.then(underWay.resolve, underWay.reject);
  return { underWay: underWay.promise, ended, leave: () => {} };
}

export function assertCanDetach(env: NodeJS.ProcessEnv): void {
  if (!insideAgentSandbox(env)) return;
  throw new TaskgateError(
    'cannot_detach',
    "This command is inside an agent's sandbox, where a detached run would die as soon as the command returned. " +
      'Type it in a terminal outside the sandbox, or add --foreground and wait for it.',
  );
}
