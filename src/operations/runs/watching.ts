import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { duration } from '../../core/quantities.ts';
import { optional } from '../../core/schema.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { follow } from '../../runs/report/follow.ts';
import { narrator } from '../../runs/report/narrate.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { readTail } from '../../store/read.ts';
import { tracePath } from '../../tasks/trace.ts';
import { task } from '../backlog/inputs.ts';
import { Changed } from '../backlog/outputs.ts';
import { waitUnblocked } from '../backlog/wait-unblocked.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from './find.ts';
import { briefly } from './launching.ts';

const MAX_TEXT = 4 * 1024 * 1024;

export const wait = defineOperation({
  input: z.strictObject({
    task,
    timeout: optional(duration(), 'stop waiting after this long, such as 10m'),
    unblocked: optional(z.boolean(), 'wait instead until nothing blocks the task'),
  }),
  output: z.union([Summary, Changed]),
  async run(input, context) {
    if (input.unblocked) return waitUnblocked.run(input, context);
    const task = taskAt(context, input.task);
    const skip = readJournal(task).runs.length;
    await follow(task, { ...briefly(context), skip, signal: context.signal, timeoutSeconds: input.timeout });
    return summarise(task);
  },
});

export const logs = defineOperation({
  input: z.strictObject({
    task,
    follow: optional(z.boolean(), 'go on printing until the run ends'),
    last: optional(z.int().check(z.positive()), 'only this many of the latest runs'),
  }),
  output: z.object({ text: z.string(), truncated: z.boolean() }),
  async run(input, context) {
    const task = taskAt(context, input.task);
    const { runs, unfinished } = readJournal(task);
    if (runs.length === 0 && !unfinished && !input.follow) {
      throw new TaskgateError(
        'not_running',
        `Task ${task.id} has no runs yet. Start one with \`taskgate run ${task.id}\`.`,
      );
    }
    const kept = { text: '', truncated: false };
    const keep = (text: string): void => {
      kept.truncated ||= kept.text.length + text.length >= MAX_TEXT;
      kept.text = `${kept.text}${text}\n`.slice(-MAX_TEXT);
    };
    const skip = Math.max(0, runs.length + (unfinished ? 1 : 0) - (input.last ?? Infinity));
    const say = context.stream ?? keep;
    if (input.follow) await follow(task, { detail: 'full', skip, say, signal: context.signal });
    else narrator(task, { detail: 'full', skip, say })();
    return kept;
  },
});

export const trace = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({ text: z.string() }),
  run(input, context) {
    const task = taskAt(context, input.task);
    const { text } = readTail(tracePath(task), MAX_TEXT);
    if (text) return { text };
    throw new TaskgateError(
      'not_running',
      `Task ${task.id} has no trace yet. Start it with \`taskgate run ${task.id}\`.`,
    );
  },
});
