import type { Activity } from '../../agents/agent.ts';
import { oneLine } from '../../core/text.ts';
import { readTail } from '../../store/read.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { type Journal, type Run, readJournal, type Started } from '../records/journal.ts';
import { runFiles } from '../records/paths.ts';
import { openTranscript, type Transcript } from '../watch/transcript.ts';
import { describeOutcome } from './describe.ts';

const BRIEF_BACKLOG_BYTES = 256 * 1024;
const BRIEF_LINES = 12;
const MARKS: Record<Activity['kind'], string> = { text: '', command: '$ ', tool: '> ', output: '  ', warning: '! ' };

export type Narration = {
  /** Brief is a line for each thing that an agent does. Full has its every word, and its commands' output. */
  detail: 'brief' | 'full';
  /** How many finished runs to pass over. */
  skip: number;
  say(text: string): void;
};

/** Tells a task's runs from its journal and their output. Each call of the result tells what is new since the last. */
export function narrator(task: TaskLocation, { detail, skip, say }: Narration): () => Journal {
  let told = skip;
  let open: Transcript | undefined;
  let lines: string[] = [];

  const note = (run: Omit<Started, 'record'>, { kind, text }: Activity): void => {
    if (detail === 'full') lines.push(text.replace(/^/gm, `  ${MARKS[kind]}`));
    else if (kind !== 'output' && run.kind !== 'check' && !text.startsWith('{'))
      lines.push(`  ${MARKS[kind]}${oneLine(text, 110)}`);
    if (lines.length < 1000) return;
    if (detail === 'full') flush();
    else lines = lines.slice(-BRIEF_LINES);
  };
  const flush = (): void => {
    if (lines.length > 0) say((detail === 'full' ? lines : lines.slice(-BRIEF_LINES)).join('\n'));
    lines = [];
  };
  const begin = (run: Omit<Started, 'record'>): Transcript => {
    say(run.title);
    const backlog = detail === 'full' ? Infinity : BRIEF_BACKLOG_BYTES;
    return openTranscript(task, run, (activity) => note(run, activity), 0, backlog);
  };

  return () => {
    const journal = readJournal(task);
    for (const run of journal.runs.slice(told)) {
      (open ?? begin(run)).finish();
      flush();
      say(
        [
          ...closingOutput(task, run, detail),
          describeOutcome(run),
          ...run.notes.map((note) => `- ${oneLine(note, 500)}`),
        ]
          .map((line) => `  ${line}`)
          .join('\n'),
      );
      open = undefined;
      told++;
    }
    if (journal.unfinished) open ??= begin(journal.unfinished);
    open?.advance();
    flush();
    return journal;
  };
}

/** In full, whatever went to stderr. In brief, the last lines of a check that failed. */
function closingOutput(task: TaskLocation, { run_id, outcome }: Run, detail: Narration['detail']): string[] {
  const files = runFiles(task, run_id);
  const failed = outcome.kind === 'checked' && !outcome.passed;
  const text =
    detail === 'full' ? readTail(files.stderr, 65_536).text : failed ? readTail(files.stdout, 2048).text : '';
  const lines = text.split('\n').filter((line) => line.trim());
  return (detail === 'full' ? lines : lines.slice(-BRIEF_LINES)).map((line) => `! ${line}`);
}
