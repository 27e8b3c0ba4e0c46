import { failingGates, type Gate } from '../../completion/gates.ts';
import { reviewStatus } from '../../review/status.ts';
import { readOldRunner } from '../../task-agent/runner.ts';
import type { Task } from '../../tasks/task.ts';
import { observe, type Work } from '../decide/observe.ts';
import { applicationGates } from '../extensions/completion.ts';
import { repositoriesOf } from '../launch/repositories.ts';
import { readHistory } from '../records/history.ts';
import { type Supervision, supervisionOf } from './supervision.ts';

export type Inspection = { work: Work; supervision: Supervision; gates: Gate[] };

/** task-agent had neither, so what it completed is not held to them. */
const NEW_GATES = ['check_not_passed', 'deliverables_invalid'];

/** Everything that keeps a task from completing now. It writes nothing. */
export function inspect(task: Task): Inspection {
  const supervision = supervisionOf(task);
  const { launch, run } = supervision;
  const receipt = run ? undefined : readHistory(task, launch).receipt;
  // A receipt is permanent, so what the repositories hold by now has no bearing on it.
  const work = observe(task, launch, {
    repositories: receipt || !launch ? [] : repositoriesOf(task, launch),
    keep: false,
  });
  if (receipt)
    return { work: { ...work, review: reviewStatus({ ...work, subject: receipt.subject }) }, supervision, gates: [] };
  const isOldCompletion = !launch && task.status === 'completed' && !!readOldRunner(task);
  const gates = [...failingGates(work), ...applicationGates(work, launch)].filter(
    ({ gate }) => !(isOldCompletion && NEW_GATES.includes(gate)),
  );
  if (launch?.plan.isolation)
    gates.push({ gate: 'not_landed', reason: `It has not landed on ${launch.plan.isolation.branch}.` });
  if (run || supervision.any !== 'dead') {
    gates.unshift({ gate: 'run_unfinished', reason: 'A run is in progress, or was interrupted.' });
  }
  return { work, supervision, gates };
}
