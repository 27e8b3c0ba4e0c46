import * as z from 'zod/mini';
import { isUnconfined, ROLES } from '../../access/caller.ts';
import { defineOperation } from '../operation.ts';
import { offeredTo, servedOperations } from '../serving/permissions.ts';

export const whoami = defineOperation({
  input: z.strictObject({}),
  output: z.object({
    name: z.string(),
    role: z.enum(ROLES),
    kind: z.enum(['person', 'agent']),
    hosted: z.boolean(),
    /** Whether paths, full access and untrusted settings are closed to this caller. */
    confined: z.boolean(),
    operations: z.array(z.string()),
    version: z.string(),
  }),
  run(_input, { caller, actor }) {
    const { name = actor, role = 'admin', kind = 'person', hosted = false } = caller ?? {};
    const operations: string[] = caller ? offeredTo(caller) : servedOperations();
    const confined = Boolean(caller && !isUnconfined(caller));
    return { name, role, kind, hosted, confined, operations, version: TASKGATE_VERSION };
  },
});
