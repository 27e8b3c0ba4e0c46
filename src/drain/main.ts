import { openSync } from 'node:fs';
import * as z from 'zod/mini';
import { Boundary } from '../runs/records/launch.ts';
import { superviseDetached } from '../runs/watch/detached.ts';
import { makeDirectory } from '../store/write.ts';
import { makeStateDir } from '../workspace/cache.ts';
import { tidyAfterCrash } from './checkout/clean.ts';
import { Job } from './job.ts';
import { drainsDir } from './report/record.ts';
import { Supervisor } from './supervisor.ts';

/** The detached process that a drain runs in. */
export function drainMain(): Promise<void> {
  return superviseDetached(z.object({ job: Job, boundary: Boundary }), async ({ job, boundary }) => {
    // Another drain may be at the same, and whatever is left over is for `clean`.
    await tidyAfterCrash(job.root, job.actor).catch(() => {});
    // Open for as long as this process lives, which shows `drain-stop` that it is no stranger to this workspace.
    makeStateDir(job.root);
    makeDirectory(drainsDir(job.root));
    openSync(drainsDir(job.root), 'r');
    return new Supervisor(job, boundary);
  });
}
