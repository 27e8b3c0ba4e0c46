import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { duration } from '../../core/quantities.ts';
import { optional } from '../../core/schema.ts';
import { isOpen } from '../../tasks/fields.ts';
import { unmetBlockers } from '../../tasks/graph.ts';
import { describeBlockers, lookupOnDisk } from '../../tasks/ready.ts';
import { readTaskFile } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';
import { findTask } from './scope.ts';

const POLL_MS = 200;

export const waitUnblocked = defineOperation({
  input: z.strictObject({ task, timeout: optional(duration(), 'give up after this long, such as 10m') }),
  output: Changed,
  async run(input, context) {
    const { signal, report } = context;
    const { folder } = findTask(context, input.task);
    const deadline = Date.now() + (input.timeout ?? Number.POSITIVE_INFINITY) * 1000;
    for (let said = ''; ; await sleep(POLL_MS)) {
      // Found afresh each time, since it may be renamed while we wait.
      const file = readTaskFile(findTask(context, folder));
      const { id, root, status } = file.task;
      const blockers = isOpen(status) ? unmetBlockers(file.task, lookupOnDisk(root)) : [];
      if (status === 'cancelled')
        throw new TaskgateError('not_ready', `Task ${id} is cancelled. See \`taskgate history ${id}\`.`);
      if (blockers.length === 0 && status !== 'blocked') return presentFile(file);
      const text =
        blockers.length > 0
          ? describeBlockers(id, blockers)
          : `Task ${id} is blocked until someone changes its status.`;
      if (blockers.some((blocker) => ['cancelled', 'missing'].includes(blocker.status)))
        throw new TaskgateError('not_ready', text);
      if (signal?.aborted || Date.now() >= deadline)
        throw new TaskgateError('wait_timeout', `Stopped waiting. ${text}`);
      if (text !== said) report?.({ kind: 'event', text });
      said = text;
    }
  },
});
