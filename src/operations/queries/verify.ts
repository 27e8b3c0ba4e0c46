import * as z from 'zod/mini';
import { Gate } from '../../completion/gates.ts';
import { Receipt } from '../../completion/receipt.ts';
import { inspect } from '../../runs/report/gates.ts';
import { recheck, treesStillMatch } from '../../runs/report/verify.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';

export const verify = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({
    id: z.number(),
    ok: z.boolean(),
    receipt: z.nullable(Receipt),
    rechecks: z.array(z.object({ what: z.string(), ok: z.nullable(z.boolean()) })),
    /** What has changed since. It does not undo the receipt. */
    changed_since: z.array(z.enum(['tree', 'contract'])),
    failing_gates: z.array(Gate),
  }),
  run(input, context) {
    const task = taskAt(context, input.task);
    const { work, gates, supervision } = inspect(task);
    const receipt = supervision.run ? undefined : work.receipt;
    if (!receipt)
      return { id: task.id, ok: false, receipt: null, rechecks: [], changed_since: [], failing_gates: gates };
    const rechecks = recheck(task, receipt);
    const changed_since: ('tree' | 'contract')[] = treesStillMatch(task, receipt) ? [] : ['tree'];
    if (work.contract.digest !== receipt.subject.contract) changed_since.push('contract');
    return {
      id: task.id,
      ok: rechecks.every(({ ok }) => ok !== false),
      receipt,
      rechecks,
      changed_since,
      failing_gates: [],
    };
  },
});
