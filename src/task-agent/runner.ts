import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../core/ids.ts';
import { combined, type Liveness, type ProcessIdentity, vantage } from '../process/identity.ts';
import { processTable } from '../process/table.ts';
import { readJsonIfValid } from '../store/read.ts';
import type { TaskLocation } from '../tasks/task.ts';
import type { Scope } from './ledger.ts';

const text = z.nullish(z.string());
const number = z.nullish(z.number());

const OldRunner = z.lazy(() =>
  z.looseObject({
    launch: z.optional(z.never()),
    runner: z.string(),
    sandbox_mode: text,
    pid_namespace: text,
    pid: number,
    process_identity: text,
    watcher_pid: number,
    watcher_process_identity: text,
    write_scope_run_id: text,
    finished_at: text,
    exit_code: number,
    application: z.nullish(z.looseObject({ spec: text })),
    access_grant: z.nullish(z.looseObject({ sandbox_mode: text, granted_directories: z.array(z.string()) })),
    review_admission: z.nullish(z.looseObject({ decision: text })),
  }),
);
export type OldRunner = z.output<typeof OldRunner>;

/** runner.json, if task-agent was the last to launch this task. */
export function readOldRunner({ dir }: TaskLocation): OldRunner | undefined {
  return readJsonIfValid(join(dir, '.runner/runner.json'), OldRunner);
}

/** `identity` is given only where the process is proven to be the recorded one. */
export type Sighting = { liveness: Liveness; identity?: ProcessIdentity };

export function oldProcesses(runner: OldRunner | undefined): Record<'child' | 'watcher', Sighting> {
  const endedElsewhere = runner?.finished_at && runner.pid_namespace !== vantage().pid_namespace;
  if (!runner || endedElsewhere) return { child: DEAD, watcher: DEAD };
  const sight = (pid?: number | null, startHash?: string | null): Sighting => {
    if (startHash) return sighting(pid, runner.pid_namespace, (start) => digest(start) === `sha256:${startHash}`);
    return runner.finished_at ? DEAD : sighting(pid, runner.pid_namespace);
  };
  return {
    child: sight(runner.pid, runner.process_identity),
    watcher: sight(runner.watcher_pid, runner.watcher_process_identity),
  };
}

/** Whether task-agent may still be writing under a scope. */
export function scopeLiveness(scope: Scope, runner: OldRunner | undefined): Liveness {
  if (scope.after || scope.hasEnded || (runner?.write_scope_run_id === scope.run_id && runner.finished_at))
    return 'dead';
  const marker = scope.claimant_process_marker?.match(/^proc-start:(.+)/)?.[1];
  const claimant = sighting(
    scope.claimant_pid,
    scope.claimant_pid_namespace,
    marker ? (start) => start === marker : undefined,
  );
  return combined([claimant, ...Object.values(oldProcesses(runner))].map(({ liveness }) => liveness));
}

const DEAD: Sighting = { liveness: 'dead' };

function sighting(pid?: number | null, namespace?: string | null, began?: (start: string) => boolean): Sighting {
  if (!pid) return DEAD;
  if (namespace && namespace !== vantage().pid_namespace) return { liveness: 'unknown' };
  const entry = processTable.read(pid);
  if (!entry || entry.zombie) return DEAD;
  if (!began) return { liveness: 'unknown' };
  return began(entry.start) ? { liveness: 'alive', identity: { pid, start: entry.start, ...vantage() } } : DEAD;
}
