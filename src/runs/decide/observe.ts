import { join } from 'node:path';
import { type Contract, readContract } from '../../completion/contract.ts';
import { deliverablesDigest } from '../../completion/deliverables.ts';
import type { CheckState, Gate, GateFacts } from '../../completion/gates.ts';
import { paperworkGates, requiredEvidenceIds } from '../../completion/paperwork.ts';
import { digest } from '../../core/ids.ts';
import { stoppedMidway } from '../../git/midway.ts';
import type { Repository } from '../../git/repository.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { type Binding, readBindings } from '../../review/binding.ts';
import { authorsFindings } from '../../review/findings-file.ts';
import { type Round, readRounds } from '../../review/rounds.ts';
import { type ReviewFacts, reviewStatus } from '../../review/status.ts';
import type { Subject } from '../../review/subject.ts';
import { readTail } from '../../store/read.ts';
import type { Task } from '../../tasks/task.ts';
import { measure } from '../../workspace/measure.ts';
import { readChecks } from '../../workspace/settings.ts';
import { type History, readHistory } from '../records/history.ts';
import { type Run, treesOf } from '../records/journal.ts';
import { type Launch, writes } from '../records/launch.ts';
import { landingGates, reviewedSubject } from './landing-gates.ts';

/** A task's records, and what its repositories hold at this moment. */
export type Work = History &
  GateFacts & {
    task: Task;
    contract: Contract;
    binding: Binding | undefined;
    rounds: Round[];
    snapshots: Snapshot[];
    subject: Subject;
    /** The subject that an approval must name. It differs only after a clean merge. */
    reviewed: Subject;
    progressKey: string;
    byOldRule: ReviewFacts['byOldRule'];
  };

/** Without `keep` this writes nothing. */
export function observe(
  task: Task,
  launch: Launch | undefined,
  { repositories, keep }: { repositories: Repository[]; keep: boolean },
): Work {
  const history = readHistory(task, launch);
  const contract = readContract(task, readChecks(task));
  const binding = readBindings(task).at(-1);
  const rounds = readRounds(task);
  const known = history.runs.at(-1)?.after ?? launch?.bases ?? [];
  const snapshots = repositories.map((repository, index) =>
    measure(task.root, repository, { keep, known: known[index] }),
  );

  // An author that can write no repository has only its findings to show.
  const findings = launch && (repositories.length === 0 || !writes(launch.plan)) ? authorsFindings(task) : '';
  const subject: Subject = {
    trees: snapshots.map(({ tree }) => tree),
    contract: contract.digest,
    deliverables: deliverablesDigest(task.dir, findings),
  };
  const reviewed = reviewedSubject(subject, launch?.landing);
  // The application records this evidence itself, once every other gate has passed.
  const deferred = launch?.plan.application?.evidence_ids ?? [];
  const authorsContract = { ...contract, evidence: contract.evidence.filter(({ id }) => !deferred.includes(id)) };
  const hasOwnAuthor =
    binding?.pair.outside_author || history.runs.some((run) => run.kind === 'author' && !run.inherited);
  const byOldRule = hasOwnAuthor ? undefined : task;
  const paperwork = [
    ...ownFilesGate(history.runs, snapshots),
    ...(history.runs.at(-1)?.left_midway ? repositories.flatMap(midwayGate) : []),
    ...landingGates(subject, repositories[0], launch?.landing),
    ...paperworkGates(task, authorsContract, binding),
  ];
  // A check that was required at the launch stays required, even if something has since removed it.
  const commands = new Set([...contract.checks, ...(launch && !launch.ending ? launch.plan.required_checks : [])]);
  const evidence =
    requiredEvidenceIds(contract, binding).length > 0 && readTail(join(task.dir, 'verification.md'), 65_536);
  return {
    ...history,
    task,
    contract,
    binding,
    rounds,
    snapshots,
    subject,
    paperwork,
    checks: [...commands].map((command) => checkState(command, history.runs, subject)),
    reviewed,
    byOldRule,
    review: reviewStatus({ binding, rounds, subject: reviewed, asked: launch?.plan.scrutiny, byOldRule }),
    progressKey: digest(JSON.stringify([subject, paperwork, evidence])),
  };
}

/** A pass counts for the tree that the check was given and left alone. A failure counts for the tree that it left. */
function checkState(command: string, runs: Run[], subject: Subject): CheckState {
  const trees = subject.trees.join();
  for (const run of runs.toReversed()) {
    if (run.command !== command || run.setup || run.outcome.kind !== 'checked' || treesOf(run.after) !== trees)
      continue;
    const { passed } = run.outcome;
    if (!passed || run.subject.trees.join() === trees) return { command, result: { run_id: run.run_id, passed } };
  }
  return { command, result: undefined };
}

/** It lapses once a person has moved HEAD: commits of own files are then theirs to judge. */
function ownFilesGate(runs: Run[], snapshots: Snapshot[]): Gate[] {
  const last = runs.at(-1);
  if (!last?.own_files_committed.length || last.after.some(({ head }, index) => head !== snapshots[index]?.head))
    return [];
  const paths = last.own_files_committed.slice(0, 20).join(', ');
  return [{ gate: 'own_files_committed', reason: `The author's commits change Taskgate's own files: ${paths}.` }];
}

/** Completed as it stands, the work would be undone by `--abort`, or changed by `--continue`. */
function midwayGate(repository: Repository): Gate[] {
  const command = stoppedMidway(repository);
  if (!command) return [];
  const reason = `The author left \`git ${command}\` half done in ${repository.worktree}. It must be finished or aborted.`;
  return [{ gate: 'git_unfinished', reason }];
}
