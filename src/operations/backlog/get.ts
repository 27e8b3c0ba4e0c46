import * as z from 'zod/mini';
import { unmetBlockers } from '../../tasks/graph.ts';
import { readHistory } from '../../tasks/history.ts';
import { lookupOnDisk } from '../../tasks/ready.ts';
import { criteriaOf, sectionText } from '../../tasks/sections.ts';
import { readTaskFile } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { task } from './inputs.ts';
import { listed, presentFile } from './outputs.ts';
import { findTask } from './scope.ts';

export const get = defineOperation({
  input: z.strictObject({ task }),
  output: listed(() => {
    const [text, texts] = [z.string(), z.array(z.string())];
    return {
      ...{ revision: z.int(), summary: text, criteria: texts, checks: texts, repos: texts, body: text },
      waiting_on: z.array(z.object({ id: z.int(), status: text })),
      notes: z.array(z.object({ at: text, actor: text, text })),
      links: z.array(z.object({ kind: text, target: text, title: z.optional(text) })),
    };
  }),
  run(input, context) {
    const file = readTaskFile(findTask(context, input.task));
    const { body, checks, repos, root, labels, blocked_by } = file.task;
    const history = readHistory(file);
    return {
      ...presentFile(file, history.at(-1)?.revision),
      ...{ labels, blocked_by, checks, repos },
      waiting_on: unmetBlockers(file.task, lookupOnDisk(root)),
      summary: sectionText(body, 'Summary') ?? '',
      criteria: criteriaOf(body),
      body,
      notes: history.flatMap((entry) =>
        entry.kind === 'note' ? [{ at: entry.at, actor: entry.actor, text: entry.text }] : [],
      ),
      links: history.flatMap((entry) =>
        entry.kind === 'link' ? [{ kind: entry.link_kind, target: entry.target, title: entry.title }] : [],
      ),
    };
  },
});
