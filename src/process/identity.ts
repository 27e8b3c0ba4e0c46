import * as z from 'zod/mini';
import { hasCode, TaskgateError } from '../core/errors.ts';
import { processTable } from './table.ts';

/** A pid alone names nothing: it is reused, restarts at boot, and means another process in another namespace. */
export const ProcessIdentity = z.object({
  pid: z.int().check(z.positive()),
  start: z.string(),
  boot_id: z.string(),
  pid_namespace: z.string(),
});
export type ProcessIdentity = z.output<typeof ProcessIdentity>;

export type Liveness = 'alive' | 'dead' | 'unknown';

let here: Pick<ProcessIdentity, 'boot_id' | 'pid_namespace'> | undefined;

export function vantage(): Pick<ProcessIdentity, 'boot_id' | 'pid_namespace'> {
  here ??= { boot_id: processTable.bootId(), pid_namespace: processTable.namespace() };
  return here;
}

/** The identity of this process, or of a child that it has not yet waited for. */
export function identify(pid: number): ProcessIdentity {
  const entry = processTable.read(pid);
  if (entry && processTable.read(process.pid)?.parent === process.ppid)
    return { pid, start: entry.start, ...vantage() };
  throw new TaskgateError(
    'supervision_unknown',
    'Processes cannot be tracked here: /proc belongs to another PID namespace. Mount it afresh, or run from outside.',
  );
}

export function liveness(identity: ProcessIdentity): Liveness {
  if (identity.boot_id !== vantage().boot_id) return 'dead';
  if (identity.pid_namespace !== vantage().pid_namespace) return 'unknown';
  const entry = processTable.read(identity.pid);
  if (!entry) return isHidden(identity.pid) ? 'unknown' : 'dead';
  return entry.start === identity.start && !entry.zombie ? 'alive' : 'dead';
}

/** Of several processes: alive if any is, and dead only if all are proven so. */
export function combined(states: Liveness[]): Liveness {
  return states.includes('alive') ? 'alive' : states.includes('unknown') ? 'unknown' : 'dead';
}

/** With `hidepid`, another user's process is missing from /proc and still there. */
function isHidden(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
