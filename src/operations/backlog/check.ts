import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { replaceFile } from '../../store/write.ts';
import { checkBacklog, sharedNumbers } from '../../tasks/check.ts';
import { finishBatch } from '../../tasks/publish.ts';
import { renumberTwins } from '../../tasks/renumber.ts';
import { allRows, rebuildIndex } from '../../tasks/rows.ts';
import { locate } from '../../tasks/task.ts';
import { ignoreOwnFiles } from '../../workspace/ignore.ts';
import { defineOperation } from '../operation.ts';
import { liveRun } from './engine.ts';
import { backlogOf } from './scope.ts';

const texts = z.array(z.string());

export const check = defineOperation({
  input: z.strictObject({
    fix: optional(z.boolean(), 'renumber tasks that share a number, and mend ids, slugs and missing plans'),
  }),
  output: z.object({ checked: z.int(), issues: texts, notes: texts, fixed: texts }),
  async run({ fix }, context) {
    const { root } = backlogOf(context);
    if (!fix) return { ...checkBacklog(root), fixed: [] };
    finishBatch(root);
    ignoreOwnFiles({ root });
    const { fixed, notes } = await renumberTwins(root, context.actor, (folder) => liveRun(locate(root, folder)));
    for (const { path, slug } of allRows({ root }).filter(({ path }) => !existsSync(`${root}/${path}/plan.md`))) {
      replaceFile(`${root}/${path}/plan.md`, '# Plan\n');
      fixed.push(`${slug} has an empty plan.md`);
    }
    const findings = checkBacklog(root);
    return { ...findings, notes: [...notes, ...findings.notes], fixed };
  },
});

export const reindex = defineOperation({
  input: z.strictObject({}),
  output: z.object({ indexed: z.int(), issues: texts }),
  run(_input, context) {
    const rows = rebuildIndex(backlogOf(context)).toReversed();
    return { indexed: rows.length, issues: [...sharedNumbers(rows), ...rows.flatMap(({ problem }) => problem ?? [])] };
  },
});
