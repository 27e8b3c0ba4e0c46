import * as z from 'zod/mini';
import { described, optional } from '../../core/schema.ts';
import { addToHistory, type Event, type HistoryEntry, LINK_KINDS, readHistory } from '../../tasks/history.ts';
import { readTaskFile } from '../../tasks/task.ts';
import { type Context, defineOperation } from '../operation.ts';
import { taskToChange } from './change.ts';
import { actorName, filled, MAX_PROSE, oneOf, task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';
import { findTask } from './scope.ts';

type Entries = (HistoryEntry & { revision: number })[];

export const history = defineOperation({
  input: z.strictObject({ task, limit: optional(z.int().check(z.minimum(0)), 'only the last so many') }),
  output: z.lazy(() =>
    z.array(z.looseObject({ revision: z.int(), at: z.string(), actor: z.string(), kind: z.string() })),
  ) as unknown as z.ZodMiniType<Entries>,
  run: (input, context) => readHistory(readTaskFile(findTask(context, input.task))).slice(-(input.limit ?? 0)),
});

export const addNote = defineOperation({
  input: z.strictObject({ task, text: described(filled(MAX_PROSE), 'the note'), as: actorName }),
  output: Changed,
  run: (input, context) => record(input, context, { kind: 'note', text: input.text }),
});

export const linkArtifact = defineOperation({
  input: z.strictObject({
    task,
    target: described(filled(2000), 'a URL, branch, commit or path'),
    kind: optional(oneOf(LINK_KINDS), 'default: from the look of the target'),
    title: optional(filled(), 'what to call it'),
    as: actorName,
  }),
  output: Changed,
  run: (input, context) =>
    record(input, context, {
      kind: 'link',
      link_kind: input.kind ?? kindOf(input.target),
      target: input.target,
      title: input.title,
    }),
});

function record(input: { task: string | number; as?: string | undefined }, context: Context, event: Event): Changed {
  const file = readTaskFile(taskToChange(context, input.task));
  addToHistory(file.task, input.as ?? context.actor, event);
  return presentFile(file);
}

function kindOf(target: string): (typeof LINK_KINDS)[number] {
  if (/\/(pull|merge_requests|pull-requests)\/\d/.test(target)) return 'pr';
  if (/\/issues\/\d/.test(target)) return 'issue';
  if (/^[0-9a-f]{7,64}$|\/commits?\/[0-9a-f]{7}/.test(target)) return 'commit';
  return /\b(adrs?|decisions?)\b/i.test(target) ? 'decision' : 'other';
}
