import { realpathSync } from 'node:fs';
import { TaskgateError } from '../core/errors.ts';
import { liveness, type ProcessIdentity } from './identity.ts';
import { processTable } from './table.ts';

/**
 * A record can be copied with its folder, or written by hand, and then names a live process that is somebody else's.
 * One that works for the folder has something in it open, or was started on it. Only Linux can tell.
 */
export function isStranger(identity: ProcessIdentity, dir: string): boolean {
  const paths = liveness(identity) === 'alive' && processTable.pathsOf?.(identity.pid);
  const spellings = [dir, realpathSync.native(dir)];
  return !!paths && !paths.some((path) => spellings.some((spelling) => `${path}/`.startsWith(`${spelling}/`)));
}

export function strangerError({ pid }: ProcessIdentity, dir: string): TaskgateError {
  return new TaskgateError(
    'supervision_unknown',
    `The records in ${dir} name process ${pid}, which does not work for that folder, so it is left alone. If the ` +
      `folder is a copy, stop or wait for the original. Otherwise see \`ps -f -p ${pid}\`, and end it yourself.`,
  );
}
