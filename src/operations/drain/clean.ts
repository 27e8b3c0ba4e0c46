import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { disposalOf, reclaim } from '../../drain/checkout/clean.ts';
import { labelledCheckouts } from '../../drain/checkout/place.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import { defineOperation } from '../operation.ts';

const Checkout = z.object({
  task: z.nullable(z.number()),
  path: z.string(),
  bytes: z.number(),
  action: z.enum(['removed', 'would_remove', 'kept']),
  reason: z.string(),
});

export const clean = defineOperation({
  input: z.strictObject({ dry_run: optional(z.boolean(), 'show what takes space, and remove nothing') }),
  output: z.object({ checkouts: z.array(Checkout) }),
  async run({ dry_run }, context) {
    const { root } = requireWorkspace(context);
    const checkouts: z.output<typeof Checkout>[] = [];
    for (const label of labelledCheckouts().filter((other) => other.root === root || !existsSync(other.root))) {
      const { task, removable, reason } = disposalOf(label);
      const found = { task: task?.id ?? null, path: label.worktree, bytes: await diskUsage(dirname(label.worktree)) };
      if (!task || !removable) checkouts.push({ ...found, action: 'kept', reason });
      else if (dry_run) checkouts.push({ ...found, action: 'would_remove', reason });
      else {
        await reclaim(task, context.actor);
        checkouts.push({ ...found, action: 'removed', reason });
      }
    }
    return { checkouts };
  },
});

async function diskUsage(dir: string): Promise<number> {
  const { execa } = await import('execa');
  return 1024 * (Number.parseInt((await execa('du', ['-sk', dir], { reject: false })).stdout, 10) || 0);
}
