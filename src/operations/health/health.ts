import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { checkWorkspace } from '../../health/checks/workspace.ts';
import { Problem } from '../../health/finding.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import { defineOperation } from '../operation.ts';

const texts = z.array(z.string());

export const health = defineOperation({
  input: z.strictObject({
    fix: optional(z.boolean(), 'first make the fixes that lose nothing and start nothing'),
    allow_empty_tasks: optional(z.boolean(), 'give no notice that there is no task'),
  }),
  output: z.object({ ok: z.boolean(), tasks: z.int(), problems: z.array(Problem), notices: texts, fixed: texts }),
  async run({ fix, allow_empty_tasks }, context) {
    const { root } = requireWorkspace(context);
    const repairs = fix ? await (await import('./repair.ts')).repair(root, context) : { fixed: [], notices: [] };
    const { tasks, problems, notices } = await checkWorkspace(root, context.env);
    if (tasks === 0 && !allow_empty_tasks) notices.push('There is no task yet. Add one with `taskgate add "A title"`.');
    return { ok: problems.length === 0, tasks, problems, ...repairs, notices: [...repairs.notices, ...notices] };
  },
});
