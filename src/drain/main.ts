import { readFileSync, writeSync } from 'node:fs';
import * as z from 'zod/mini';
import { asTaskgateError } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import { Boundary } from '../runs/records/launch.ts';
import type { Reply } from '../runs/watch/protocol.ts';
import { tidyAfterCrash } from './checkout/clean.ts';
import { Job } from './job.ts';
import { Supervisor } from './supervisor.ts';

/** The detached process that a drain runs in. */
export async function drainMain(): Promise<void> {
  reply({ reply: 'awake' });
  try {
    const { job, boundary } = parse(
      z.object({ job: Job, boundary: Boundary }),
      JSON.parse(readFileSync(0, 'utf8')),
      'The assignment',
    );
    // Another drain may be at the same, and whatever is left over is for `clean`.
    await tidyAfterCrash(job.root, job.actor).catch(() => {});
    const supervisor = new Supervisor(job, boundary);
    for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => supervisor.stop());
    process.on('SIGHUP', () => {});
    await supervisor.run(() => reply({ reply: 'under_way' }));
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
