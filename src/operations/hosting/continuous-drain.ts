import { join } from 'node:path';
import * as z from 'zod/mini';
import { decide, Hosted, pickWorkspace } from '../../access/workspaces.ts';
import { asTaskgateError, TaskgateError } from '../../core/errors.ts';
import { described } from '../../core/schema.ts';
import { drainLiveness, readDrains } from '../../drain/report/record.ts';
import { inTurn } from '../../store/race.ts';
import { makeStateDir } from '../../workspace/cache.ts';
import { type Context, defineOperation } from '../operation.ts';
import { callAs } from '../serving/call.ts';
import { callOperation, type OperationName } from '../table.ts';
import { workspace, workspacesOf } from './workspaces.ts';

export const setContinuousDrain = defineOperation({
  input: z.strictObject({
    workspace,
    concurrency: described(z.int().check(z.minimum(0), z.maximum(64)), 'how many tasks at once; 0 switches it off'),
  }),
  output: Hosted,
  async run({ workspace, concurrency }, context): Promise<Hosted> {
    const found = pickWorkspace(workspacesOf(context), workspace);
    if (concurrency === 0) return { ...found, ...(await switchOff(found.root, context)) };
    if (found.archived)
      throw new TaskgateError('forbidden', `The workspace ${found.name} is archived. Restore it first.`);
    await keepDraining(found.root, concurrency, context);
    return { ...found, ...(await decide(found.root, { continuous_drain: concurrency })) };
  },
});

/** Recorded first, so that a server that dies meanwhile does not start it again. */
export async function switchOff(root: string, context: Context): ReturnType<typeof decide> {
  const decided = await decide(root, { continuous_drain: null });
  for (const drain of watchingDrains(root)) await callIn(root, 'drain_stop', { drain }, context);
  return decided;
}

/** Starts those that are switched on and gone, as after a reboot. One that is running is left as it is. */
export async function resumeContinuousDrains(context: Context): Promise<void> {
  for (const { name, root, continuous_drain, archived } of workspacesOf(context)) {
    try {
      if (continuous_drain && !archived && watchingDrains(root).length === 0)
        await keepDraining(root, continuous_drain, context);
    } catch (error) {
      const text = `The continuous drain of ${name} did not start: ${asTaskgateError(error).message}`;
      context.report?.({ kind: 'event', text });
    }
  }
}

function keepDraining(root: string, concurrency: number, context: Context): Promise<void> {
  return inTurn(join(makeStateDir(root), 'continuous-drain'), async () => {
    const running = watchingDrains(root);
    for (const drain of running) await callIn(root, 'drain_set', { drain, concurrency }, context);
    if (running.length === 0) await callIn(root, 'drain_start', { watch: true, detach: true, concurrency }, context);
  });
}

function watchingDrains(root: string): string[] {
  return readDrains(root).flatMap((drain) => (drain.watch && drainLiveness(drain) !== 'dead' ? [drain.id] : []));
}

function callIn(root: string, name: OperationName, input: Record<string, unknown>, context: Context): Promise<unknown> {
  const there = { ...context, cwd: root, root };
  return context.caller ? callAs(context.caller, name, input, there) : callOperation(name, input, there);
}
