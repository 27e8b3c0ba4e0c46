import * as z from 'zod/mini';
import { Boundary } from '../runs/records/launch.ts';
import { superviseDetached } from '../runs/watch/detached.ts';
import { tidyAfterCrash } from './checkout/clean.ts';
import { Job } from './job.ts';
import { Supervisor } from './supervisor.ts';

/** The detached process that a drain runs in. */
export function drainMain(): Promise<void> {
  return superviseDetached(z.object({ job: Job, boundary: Boundary }), async ({ job, boundary }) => {
    // Another drain may be at the same, and whatever is left over is for `clean`.
    await tidyAfterCrash(job.root, job.actor).catch(() => {});
    return new Supervisor(job, boundary);
  });
}
