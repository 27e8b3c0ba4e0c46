import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { askDrain } from '../../drain/control.ts';
import { followDrain } from '../../drain/report/follow.ts';
import { type DrainRecord, drainLiveness, drainsDir, readDrain, readDrains } from '../../drain/report/record.ts';
import { liveness } from '../../process/identity.ts';
import { isStranger, strangerError } from '../../process/stranger.ts';
import { signal } from '../../process/terminate.ts';
import { stopRun } from '../../runs/launch/stop.ts';
import { type Supervision, supervisionOf } from '../../runs/report/supervision.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import { filled } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';
import { briefly } from '../runs/launching.ts';
import { Drain, presentDrain } from './outputs.ts';
import { concurrency } from './start.ts';

const STOP_GRACE_MS = 30_000;

const drain = optional(filled(64), "a drain's id (default: every one that is running)");
const Drains = z.object({ drains: z.array(Drain) });

export const status = defineOperation({
  input: z.strictObject({ follow: optional(z.boolean(), 'follow the latest until it ends') }),
  output: Drains,
  async run(input, context) {
    const { root } = requireWorkspace(context);
    const current = (): DrainRecord[] => {
      const all = readDrains(root).filter(({ single }) => !single);
      const live = all.filter((record) => drainLiveness(record) !== 'dead');
      return live.length > 0 ? live : all.slice(-1);
    };
    const followed = input.follow && current().at(-1);
    if (followed) await followDrain(root, followed.id, { ...briefly(context), signal: context.signal });
    return { drains: current().map((record) => presentDrain(root, record)) };
  },
});

export const stop = defineOperation({
  input: z.strictObject({ drain }),
  output: Drains,
  async run(input, context) {
    const { root } = requireWorkspace(context);
    const hasOrphans = ({ tasks }: DrainRecord): boolean =>
      tasks.some(({ id, outcome }) => outcome === 'running' && isOrphan(supervisionOf(taskAt(context, id))));
    const chosen = choose(
      root,
      input.drain,
      (record) => drainLiveness(record) === 'alive' || (record.ended_ms === null && hasOrphans(record)),
    );
    const stranger = chosen.find(({ supervisor }) => isStranger(supervisor, drainsDir(root)));
    if (stranger && drainLiveness(stranger) === 'alive') throw strangerError(stranger.supervisor, drainsDir(root));
    for (const { id } of chosen) askDrain(root, id, { stop: true });
    for (const record of chosen) await untilGone(root, record);

    const after = chosen.map((record) => readDrain(root, record.id) ?? record);
    // A drain that was killed leaves its agents running.
    for (const { id, outcome } of after.flatMap(({ tasks }) => tasks)) {
      if (outcome === 'running' && isOrphan(supervisionOf(taskAt(context, id))))
        await stopRun(taskAt(context, id), context.actor);
    }
    return { drains: after.map((record) => presentDrain(root, record)) };
  },
});

export const set = defineOperation({
  input: z.strictObject({
    concurrency: described(concurrency(), 'how many tasks at once; lowering it stops none'),
    drain,
  }),
  output: Drains,
  run({ concurrency, drain }, context) {
    const { root } = requireWorkspace(context);
    const chosen = choose(root, drain, (record) => drainLiveness(record) !== 'dead');
    for (const { id } of chosen) askDrain(root, id, { concurrency });
    return { drains: chosen.map((record) => presentDrain(root, { ...record, concurrency })) };
  },
});

function choose(root: string, id: string | undefined, isRunning: (record: DrainRecord) => boolean): DrainRecord[] {
  const chosen = readDrains(root).filter(
    (record) => !record.single && (id ?? record.id) === record.id && isRunning(record),
  );
  if (chosen.length > 0) return chosen;
  throw new TaskgateError(
    'not_running',
    `No drain ${id ? `${id} ` : ''}is running here. See \`taskgate drain-status\`.`,
  );
}

function isOrphan({ watcher, child }: Supervision): boolean {
  return watcher === 'dead' && child === 'alive';
}

async function untilGone(root: string, { id, supervisor }: DrainRecord): Promise<void> {
  const isAtWork = (): boolean => readDrain(root, id)?.ended_ms === null && liveness(supervisor) === 'alive';
  if (isAtWork()) signal(supervisor.pid, 'SIGCONT');
  for (const began = performance.now(); isAtWork(); await sleep(50)) {
    if (performance.now() - began > STOP_GRACE_MS && isAtWork()) signal(supervisor.pid, 'SIGKILL');
  }
}
