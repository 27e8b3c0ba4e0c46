import { failingGates, type Gate } from '../../completion/gates.ts';
import { reviewStatus } from '../../review/status.ts';
import type { Task } from '../../tasks/task.ts';
import { observe, type Work } from '../decide/observe.ts';
import { repositoriesOf } from '../launch/repositories.ts';
import { readHistory } from '../records/history.ts';
import { type Supervision, supervisionOf } from './supervision.ts';

export type Inspection = { work: Work; supervision: Supervision; gates: Gate[] };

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
  const gates = failingGates(work);
  if (launch?.plan.isolation)
    gates.push({ gate: 'not_landed', reason: `It has not landed on ${launch.plan.isolation.branch}.` });
  if (run || supervision.any !== 'dead') {
    gates.unshift({ gate: 'run_unfinished', reason: 'A run is in progress, or was interrupted.' });
  }
  return { work, supervision, gates };
}
