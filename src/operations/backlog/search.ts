import * as z from 'zod/mini';
import { described } from '../../core/schema.ts';
import { oneLine } from '../../core/text.ts';
import { scanRows } from '../../tasks/rows.ts';
import { locate, readTask } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { folded, listFilters, matcher, paging } from './filters.ts';
import { filled } from './inputs.ts';
import { type Listed, listed, present } from './outputs.ts';
import { backlogOf } from './scope.ts';

const { search: _titlesOnly, ...filters } = listFilters();

export const search = defineOperation({
  input: z.strictObject({
    words: described(z.array(filled()).check(z.minLength(1)), 'all must occur, in any case'),
    ...filters,
    ...paging,
  }),
  output: z.object({ tasks: z.array(listed(() => ({ excerpt: z.string() }))), next_offset: z.nullable(z.int()) }),
  run({ words, limit, offset = 0, ...filters }, context) {
    const { root } = backlogOf(context);
    const matches = matcher(filters, root, context.cwd);
    const wanted = words.flatMap((word) => folded(word).split(/\s+/));
    const end = limit ? offset + limit : Number.POSITIVE_INFINITY;
    const found: (Listed & { excerpt: string })[] = [];
    scanRows({ root }, (stored) => {
      const row = present(root, stored);
      if (!matches(row)) return true;
      const body =
        row.problem && row.status === 'unknown' && row.title === row.slug ? '' : readTask(locate(root, row.slug)).body;
      const text = folded(`${row.title}\n${body}`);
      if (wanted.every((word) => text.includes(word))) found.push({ ...row, excerpt: excerpt(body, wanted) });
      return found.length <= end;
    });
    return { tasks: found.slice(offset, end), next_offset: found.length > end ? end : null };
  },
});

function excerpt(body: string, words: string[]): string {
  const positionIn = (line: string): number => Math.max(...words.map((word) => folded(line).indexOf(word)));
  const line = body.split('\n').find((line) => !/^#+ /.test(line) && positionIn(line) >= 0) ?? '';
  const start = Math.max(0, positionIn(line) - 40);
  return oneLine(`${start > 0 ? '…' : ''}${line.slice(start)}`, 120);
}
