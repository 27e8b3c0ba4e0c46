import { join } from 'node:path';
import * as z from 'zod/mini';
import { AgentKind, Failure, Session, Usage } from '../../agents/agent.ts';
import { Pipeline } from '../../dev-pipeline/options.ts';
import { Snapshot } from '../../git/snapshot.ts';
import { ProcessTree } from '../../process/tree.ts';
import { Scrutiny } from '../../review/scrutiny.ts';
import { Subject } from '../../review/subject.ts';
import { appendRecord, readRecords } from '../../store/lines.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { BlockReason } from './launch.ts';
import { JOURNAL_FILE } from './paths.ts';

export const RunKind = z.enum(['author', 'check', 'review', 'question']);

/** A run is one process: an author, a check, a reviewer, or an agent that is asked a question. This is written before it may begin. */
export const Started = z.lazy(() =>
  z.object({
    record: z.literal('started'),
    run_id: z.string(),
    kind: RunKind,
    title: z.string(),
    started_ms: z.number(),
    processes: ProcessTree,
    confined: z.boolean(),
    /** What it was given. */
    subject: Subject,
    heads: z.array(z.nullable(z.string())),
    /** A merge or rebase was already half done. */
    midway: z.optional(z.boolean()),
    /** Equal for two runs only if nothing that matters changed between them. */
    progress_key: z.string(),
    command: z.optional(z.string()),
    /** The command prepares a checkout, and is no check of the work. */
    setup: z.optional(z.boolean()),
    agent: z.optional(z.object({ name: z.string(), kind: AgentKind, family: z.string() })),
    notebook: z.optional(z.string()),
    resumes: z.optional(Session),
    /** The ids that the reviewer was asked to judge. */
    criteria: z.optional(z.array(z.string())),
    scrutiny: z.optional(Scrutiny),
    pipeline: z.optional(Pipeline),
    /** task-agent ran it. */
    inherited: z.optional(z.boolean()),
    /** The author was told of something to mend. */
    mending: z.optional(z.boolean()),
    /** The binding that was made for this author. */
    admission_id: z.optional(z.string()),
  }),
);
export type Started = z.output<typeof Started>;

export const Outcome = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('authored') }),
    z.object({ kind: z.literal('checked'), passed: z.boolean(), note: z.optional(z.string()) }),
    z.object({ kind: z.literal('reviewed'), decision: z.enum(['approved', 'rework']) }),
    z.object({ kind: z.literal('answered'), answer: z.optional(z.unknown()) }),
    z.object({ kind: z.literal('unusable_verdict'), problem: z.string() }),
    z.object({ kind: z.literal('agent_failed'), failure: Failure }),
    z.object({ kind: z.literal('halted'), detail: BlockReason, message: z.string() }),
    // It died with its watcher, or never began. Either way the step is simply taken again.
    z.object({ kind: z.literal('interrupted'), began: z.boolean() }),
  ]),
);
export type Outcome = z.output<typeof Outcome>;

/** Written last, once every other record of the run is in place. */
export const Finished = z.lazy(() =>
  z.object({
    record: z.literal('finished'),
    run_id: z.string(),
    attempt: z.string(),
    allowance: z.string(),
    finished_ms: z.number(),
    outcome: Outcome,
    exit_code: z.nullable(z.number()),
    seconds: z.number(),
    usage: Usage,
    session: z.optional(Session),
    after: z.array(Snapshot),
    /** Own files whose committed content authors have changed and not put back. */
    own_files_committed: z.array(z.string()),
    /** A merge or rebase that an author began is still half done. */
    left_midway: z.optional(z.boolean()),
    /** What a reviewer ran before it had to be resumed. */
    commands: z.optional(z.array(z.string())),
    notes: z.array(z.string()),
  }),
);
export type Finished = z.output<typeof Finished>;

export type Run = Omit<Started, 'record'> & Omit<Finished, 'record'>;
export type Journal = { runs: Run[]; unfinished: Started | undefined };

export function readJournal({ dir }: TaskLocation): Journal {
  const journal: Journal = { runs: [], unfinished: undefined };
  for (const entry of readRecords(join(dir, JOURNAL_FILE), z.discriminatedUnion('record', [Started, Finished]))) {
    if (entry.record === 'started') journal.unfinished = entry;
    else if (entry.run_id === journal.unfinished?.run_id) {
      journal.runs.push({ ...journal.unfinished, ...entry });
      journal.unfinished = undefined;
    }
  }
  return journal;
}

/** For the task's owner alone. */
export function writeJournal({ dir }: TaskLocation, entry: Started | Finished): void {
  appendRecord(join(dir, JOURNAL_FILE), entry);
}

export function treesOf(snapshots: Snapshot[]): string {
  return snapshots.map(({ tree }) => tree).join();
}
