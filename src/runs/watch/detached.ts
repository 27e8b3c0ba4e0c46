import { readFileSync, writeSync } from 'node:fs';
import type * as z from 'zod/mini';
import { asTaskgateError } from '../../core/errors.ts';
import { parse } from '../../core/schema.ts';
import type { Reply } from './protocol.ts';

type Supervising = { stop(): void; run(underWay: () => void): Promise<void> };

/** The other end of `detach`: reads the assignment, does the work, and tells the launcher how it goes. */
export async function superviseDetached<Schema extends z.ZodMiniType>(
  schema: Schema,
  begin: (assignment: z.output<Schema>) => Promise<Supervising>,
): Promise<void> {
  reply({ reply: 'awake' });
  try {
    const supervising = await begin(parse(schema, JSON.parse(readFileSync(0, 'utf8')), 'The assignment'));
    // An agent with no watcher has no brakes, so being told to end takes the agent along.
    for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => supervising.stop());
    process.on('SIGHUP', () => {});
    await supervising.run(() => reply({ reply: 'under_way' }));
    reply({ reply: 'ended' });
  } catch (error) {
    reply({ reply: 'error', error: asTaskgateError(error).toJSON() });
    process.exitCode = 1;
  }
}

function reply(message: Reply): void {
  try {
    writeSync(1, `${JSON.stringify(message)}\n`);
  } catch {
    // The launcher has gone, as it may at any time.
  }
}
