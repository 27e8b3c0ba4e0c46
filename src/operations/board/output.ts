import { statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod/mini';
import type { Activity } from '../../agents/agent.ts';
import { TaskgateError } from '../../core/errors.ts';
import { described } from '../../core/schema.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { runFiles } from '../../runs/records/paths.ts';
import { openTranscript } from '../../runs/watch/transcript.ts';
import { readTail } from '../../store/read.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';

const TAIL_BYTES = 512 * 1024;
const STDERR_BYTES = 32 * 1024;
const MAX_ENTRIES = 1000;

export const output = defineOperation({
  input: z.strictObject({ task, run: described(z.int().check(z.minimum(1)), "which of the task's runs, from 1") }),
  output: z.object({
    entries: z.array(z.object({ kind: z.enum(['text', 'command', 'tool', 'output', 'warning']), text: z.string() })),
    stderr: z.string(),
    /** Only the end is given. */
    truncated: z.boolean(),
  }),
  run(input, context) {
    const task = taskAt(context, input.task);
    const { runs, unfinished } = readJournal(task);
    const run = [...runs, unfinished][input.run - 1];
    // The id becomes a path, and the journal may have come with a cloned backlog.
    if (!run || run.run_id.includes('..'))
      throw new TaskgateError(
        'not_found',
        `Task ${task.id} has no run ${input.run}. See \`taskgate logs ${task.id}\`.`,
      );
    const files = runFiles(task, run.run_id);
    const from = Math.max(0, (statSync(files.stdout, { throwIfNoEntry: false })?.size ?? 0) - TAIL_BYTES);
    const entries: Activity[] = [];
    const transcript = openTranscript(task, run, (entry) => void entries.push(entry), from);
    if (run === unfinished) transcript.advance(TAIL_BYTES);
    else transcript.finish();
    const stderr = readTail(files.stderr, STDERR_BYTES);
    return {
      entries: entries.slice(-MAX_ENTRIES).map(({ kind, text }) => ({ kind, text: stripVTControlCharacters(text) })),
      stderr: stripVTControlCharacters(stderr.text),
      truncated: from > 0 || entries.length > MAX_ENTRIES || !stderr.whole,
    };
  },
});
