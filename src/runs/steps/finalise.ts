import { mkdirSync, statfsSync, writeFileSync } from 'node:fs';
import { closeScope } from '../../admission/scope.ts';
import { cleanUp } from '../../agents/launch.ts';
import { TaskgateError, unlessMissing } from '../../core/errors.ts';
import { annul } from '../../review/binding.ts';
import { readTail } from '../../store/read.ts';
import { removeTree } from '../../store/remove.ts';
import { jsonText } from '../../store/write.ts';
import { trace } from '../../tasks/trace.ts';
import { measure } from '../../workspace/measure.ts';
import { spentIn } from '../decide/facts.ts';
import { announceOutcome } from '../extensions/announce.ts';
import { disposition } from '../extensions/application.ts';
import { watchPipeline } from '../extensions/pipeline.ts';
import { readHistory } from '../records/history.ts';
import { type Finished, type Outcome, writeJournal } from '../records/journal.ts';
import { type RunFiles, runFiles } from '../records/paths.ts';
import { removeSeal, restoreRecords } from '../records/seal.ts';
import { describeOutcome } from '../report/describe.ts';
import type { Owner } from '../watch/owner.ts';
import { supervise, type Watched } from '../watch/supervise.ts';
import { fileFollowUps } from './follow-ups.ts';
import { type Judged, judgeAuthor, judgeCheck, judgeReview, leftMidway, ownFilesCommitted } from './judge.ts';
import { type Ended, howItEnded } from './outcome.ts';
import type { Running } from './start.ts';

const MAX_MESSAGE_CHARS = 65_536;

/**
 * Sees a run to its end and turns it into records. Every write may be repeated, and the journal's comes last, so
 * whoever finds the run unfinished does this again and gets the same result.
 */
export async function finalise(owner: Owner, running: Running): Promise<void> {
  const { task, launch } = owner;
  const { run, seal } = running;
  const earlier = readHistory(task, launch).runs;
  const pipeline = watchPipeline(owner, running);
  const watched = await supervise(owner, running, spentIn(earlier, launch), pipeline);
  if (watched.halt?.detail === 'processes_survived')
    throw new TaskgateError('processes_survived', watched.halt.message);

  const files = runFiles(task, run.run_id);
  if (running.exited && !watched.halt) assertWasRecorded(files);
  const restored = [...new Set([...(running.restored ?? []), ...(seal ? restoreRecords(task, seal) : [])])];
  if (seal) removeSeal(task);
  cleanUp({ runDir: files.dir });

  const known = earlier.at(-1)?.after ?? launch.bases;
  const { repositories } = launch.plan;
  const after = repositories.map((repository, index) =>
    measure(task.root, repository, { keep: true, known: known[index] }),
  );
  const judged = { owner, run, earlier, after };
  const commands = [
    ...((run.resumes && earlier.findLast(({ kind }) => kind === run.kind)?.commands) || []),
    ...watched.commands,
  ];
  const ended = howItEnded(owner, running, watched);
  const overruled = pipeline ? pipeline.conclude(ended) : disposition(owner, run, ended);
  const { outcome, notes } = overruled ? { outcome: overruled, notes: [] } : judge(judged, ended, commands);

  if (run.admission_id && outcome.kind === 'interrupted' && !outcome.began) annul(task, run.admission_id);
  for (const [index, repository] of repositories.entries()) {
    const snapshot = after[index];
    if (snapshot) await closeScope(repository, task, run.run_id, snapshot);
  }
  const proposals = run.notebook && run.agent ? await fileFollowUps(task, run.notebook, run.agent.name) : [];
  const { usage, session } = watched.reader.progress();
  const finished: Finished = {
    record: 'finished',
    run_id: run.run_id,
    attempt: launch.attempt,
    allowance: launch.allowance,
    finished_ms: Date.now(),
    outcome,
    exit_code: ended.exitCode,
    seconds: watched.seconds,
    ...{ usage, session, after },
    own_files_committed: ownFilesCommitted(judged),
    left_midway: leftMidway(judged),
    commands: run.kind === 'review' && outcome.kind !== 'reviewed' ? commands : undefined,
    notes: [...notes, ...proposals, ...warnings(watched, restored, run.notebook)],
  };
  mkdirSync(files.dir, { recursive: true });
  writeFileSync(
    files.result,
    jsonText({ ...finished, last_message: ended.conclusion?.text.slice(0, MAX_MESSAGE_CHARS) }),
  );
  announceOutcome(owner, run, outcome);
  writeJournal(task, finished);
  trace(task, describeOutcome({ ...run, ...finished }), ...finished.notes);
  if (run.notebook && !watched.mirror?.skipped.size) removeTree(run.notebook);
}

/** On a full disk a run's output and exit status are lost without a word. It stays unfinished, and is taken again. */
function assertWasRecorded({ dir, exit }: RunFiles): void {
  if (readTail(exit, 16).text || unlessMissing(() => statfsSync(dir))?.bavail !== 0) return;
  throw new TaskgateError('disk_full', `The disk that holds ${dir} is full. Free some space and run it again.`);
}

function judge(
  judged: Judged,
  { outcome, conclusion }: Ended,
  commands: string[],
): { outcome: Outcome; notes: string[] } {
  if (outcome) return { outcome: judgeCheck(judged, outcome), notes: [] };
  if (judged.run.kind === 'question') return { outcome: { kind: 'answered', answer: conclusion.answer }, notes: [] };
  if (judged.run.kind === 'review') return judgeReview(judged, conclusion.answer, commands);
  return { outcome: judgeAuthor(judged), notes: [] };
}

function warnings({ mirror }: Watched, restored: string[], notebook: string | undefined): string[] {
  const skipped = [...(mirror?.skipped ?? [])].slice(0, 10);
  return [
    restored.length > 0 && `It tampered with ${restored.join(', ')}. The records were restored.`,
    skipped.length > 0 && `Too large or too many to keep, and left in ${notebook}: ${skipped.join(', ')}.`,
  ].filter((warning) => warning !== false);
}
