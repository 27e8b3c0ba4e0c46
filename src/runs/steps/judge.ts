import { readContract } from '../../completion/contract.ts';
import { TaskgateError } from '../../core/errors.ts';
import { changesBetween } from '../../git/diff.ts';
import { stoppedMidway } from '../../git/midway.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { evidenceChecker } from '../../review/evidence.ts';
import { writeFindings } from '../../review/findings-file.ts';
import { gradeAnswer } from '../../review/grade.ts';
import { gradeProduct, writeProductReport } from '../../review/product.ts';
import { readRounds, recordRound } from '../../review/rounds.ts';
import { describeFinding } from '../../review/verdict.ts';
import { readTask } from '../../tasks/task.ts';
import { ownFilesIn } from '../../workspace/measure.ts';
import { readSettings } from '../../workspace/settings.ts';
import { type Outcome, type Run, type Started, treesOf } from '../records/journal.ts';
import type { Owner } from '../watch/owner.ts';

/** A run that ended by itself, with the runs before it and what it left in the repositories. */
export type Judged = { owner: Owner; run: Started; earlier: Run[]; after: Snapshot[] };

export function judgeAuthor({ owner, run }: Judged): Outcome {
  if (run.confined || !termsChanged(owner, run)) return { kind: 'authored' };
  return {
    kind: 'halted',
    detail: 'contract_changed',
    message: 'The task or taskgate.yaml changed while an unconfined author ran. Make sure that the change is yours.',
  };
}

/** A check that changes files passes for no tree, so it is run again on what it left. Twice running is a failure. */
export function judgeCheck({ run, earlier, after }: Judged, outcome: Outcome): Outcome {
  const changes = (before: Pick<Run, 'subject'>, left: Snapshot[]): boolean =>
    before.subject.trees.join() !== treesOf(left);
  const sinceAuthor = earlier.slice(earlier.findLastIndex(({ kind }) => kind !== 'check') + 1);
  const isRepeat = sinceAuthor.some((other) => other.command === run.command && changes(other, other.after));
  if (run.setup || outcome.kind !== 'checked' || !outcome.passed || !changes(run, after) || !isRepeat) return outcome;
  return {
    kind: 'checked',
    passed: false,
    note: 'changes files each time that it runs. Have git ignore what it writes',
  };
}

/** Grades the answer and records the round. The notes are for people. */
export function judgeReview(
  { owner, run, earlier, after }: Judged,
  answer: unknown,
  commands: string[],
): { outcome: Outcome; notes: string[] } {
  const { task, launch } = owner;
  const { trees } = run.subject;
  if (!run.confined && trees.join() !== treesOf(after.slice(0, trees.length))) {
    const message =
      'The work changed while an unconfined reviewer ran, so its verdict does not count. See `git status`.';
    return { outcome: { kind: 'halted', detail: 'candidate_changed', message }, notes: [] };
  }
  const confirms = evidenceChecker({
    trees: launch.plan.repositories.flatMap((repository, index) => {
      const [base, tree] = [launch.bases[index]?.tree, trees[index]];
      return base && tree ? { repository, base, tree } : [];
    }),
    taskDir: task.dir,
    commands: [
      ...commands,
      ...earlier.flatMap((other) => (treesOf(other.after) === trees.join() && other.command) || []),
    ],
    notebook: run.notebook,
  });
  const ofCode = gradeAnswer(answer, run.criteria ?? [], confirms);
  const graded = run.scrutiny?.packet ? gradeProduct(ofCode, answer, confirms) : ofCode;
  if ('problem' in graded) return { outcome: { kind: 'unusable_verdict', problem: graded.problem }, notes: [] };

  const reviewer = { agent: run.agent?.name ?? '', family: run.agent?.family ?? '' };
  const round = recordRound(
    task,
    { runId: run.run_id, ...reviewer, subject: run.subject, scrutiny: run.scrutiny },
    graded,
  );
  if (round.product) writeProductReport(task, round.product);
  writeFindings(task, readRounds(task));
  const notes = [
    ...round.criteria.flatMap(({ id, status, evidence }) => (status === 'PASS' ? [] : `${id} ${status}: ${evidence}`)),
    ...round.findings.map(
      (finding) =>
        describeFinding(finding) + (round.repeated_finding_ids.includes(finding.id) ? ' [raised before]' : ''),
    ),
  ];
  return { outcome: { kind: 'reviewed', decision: graded.decision }, notes };
}

/** Only commits made during an author's run count, and only until a later one undoes them. */
export function ownFilesCommitted({ owner, run, earlier, after }: Judged): string[] {
  const previous = earlier.at(-1)?.own_files_committed ?? [];
  const headsLeft = earlier.at(-1)?.after.map(({ head }) => head);
  if (run.kind !== 'author') return run.heads.join() === headsLeft?.join() ? previous : [];
  return owner.launch.plan.repositories.flatMap((repository, index) => {
    const changedSince = (from: string | null | undefined): string[] =>
      changesBetween(repository, from ?? null, after[index]?.head ?? null).map(({ path }) => path);
    const suspects = new Set([
      ...previous,
      ...changedSince(run.heads[index]).filter(ownFilesIn(owner.task.root, repository)),
    ]);
    return suspects.size === 0
      ? []
      : changedSince(owner.launch.bases[index]?.head).filter((path) => suspects.has(path));
  });
}

/** One that a person began is theirs to finish. */
export function leftMidway({ owner, run, earlier }: Judged): true | undefined {
  const isAuthors = run.midway ? earlier.at(-1)?.left_midway : run.kind === 'author';
  return (isAuthors && owner.launch.plan.repositories.some(stoppedMidway)) || undefined;
}

function termsChanged({ task, launch }: Owner, run: Started): boolean {
  try {
    const settings = readSettings(task);
    const terms = ({ limits, ...rest }: typeof settings): string => JSON.stringify(rest);
    return (
      terms(settings) !== terms(launch.plan.settings) ||
      readContract(readTask(task), settings.checks).digest !== run.subject.contract
    );
  } catch (error) {
    if (error instanceof TaskgateError) return true;
    throw error;
  }
}
