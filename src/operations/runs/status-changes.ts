import { leftBehindBy } from '../../admission/left-behind.ts';
import { revertCommand } from '../../admission/revert.ts';
import { holdOf } from '../../admission/scope.ts';
import { standingOf } from '../../admission/standing.ts';
import { failingGates, type Gate, listGates } from '../../completion/gates.ts';
import { TaskgateError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { findRepository } from '../../git/repository.ts';
import { isBackAt } from '../../git/snapshot.ts';
import { askApplication } from '../../runs/extensions/completion.ts';
import { adoptOldWork } from '../../runs/inherit/adopt.ts';
import { settle } from '../../runs/launch/settle.ts';
import { stopRun } from '../../runs/launch/stop.ts';
import { blocked, type Ending } from '../../runs/records/launch.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { inspect } from '../../runs/report/gates.ts';
import { honourReceipt, issueReceipt } from '../../runs/steps/complete.ts';
import { assertIdle } from '../../runs/watch/take.ts';
import { readOldRunner } from '../../task-agent/runner.ts';
import type { Task } from '../../tasks/task.ts';
import type { Context } from '../operation.ts';

const CANCELLED: Ending = { status: 'cancelled', detail: null, message: 'Cancelled.' };
const MAX_LISTED = 20;

export function assertGatesPass(task: Task): void {
  const { work, gates } = inspect(task);
  // A launch that never started an author left nothing to judge.
  if (gates.length > 0 && (work.binding || gates[0]?.gate === 'run_unfinished')) throw gatesRefusal(task, gates);
  if (!work.binding && task.repos.some((dir) => hasUnreviewedWork(task, dir))) {
    const reason =
      "The repository's ledger has work of this task that nobody reviewed, and the task's records are missing.";
    throw gatesRefusal(task, [{ gate: 'review_not_approved', reason }]);
  }
}

function hasUnreviewedWork(task: Task, dir: string): boolean {
  const repository = findRepository(dir);
  const hold = repository && holdOf(repository, task);
  return !!hold && standingOf(hold, repository).kind === 'unreviewed';
}

/** A status is only a word until the receipt is written and the repositories are released. */
export async function recordCompletion(task: Task, { actor }: Context): Promise<void> {
  const launch = assertIdle(task);
  if (!launch || launch.ending?.status === 'completed') return;
  let failing: Gate[] = [];
  await settle(task, launch, {
    actor,
    ending(owner, look) {
      const work = look();
      if (!work.binding) return { status: 'completed', detail: null, message: 'Completed with no author.' };
      failing = failingGates(work);
      if (failing.length === 0) failing = askApplication(owner, work);
      if (failing.length > 0) return blocked('gates_failed', `It cannot complete yet:${listGates(failing)}`);
      return honourReceipt(owner, issueReceipt(work, owner.launch));
    },
  });
  if (failing.length > 0) throw gatesRefusal(task, failing);
}

export async function recordCancellation(task: Task, context: Context): Promise<void> {
  await stopRun(task, context.actor);
  if (readOldRunner(task)) await adoptOldWork(task);
  const stopped = readLaunch(task);
  if (!stopped || stopped.ending?.status === 'completed') return;
  if (stopped.ending?.status !== 'cancelled')
    await settle(task, stopped, { actor: context.actor, givingUp: true, ending: () => CANCELLED });
  for (const text of leftBehind(task)) context.report?.({ kind: 'event', text });
}

function leftBehind(task: Task): string[] {
  const { plan, ending, landing } = readLaunch(task) ?? {};
  if (plan?.isolation) {
    const where = landing?.kept ? `on the branch ${landing.kept.branch}` : 'in its private checkout';
    return [`Nothing of task ${task.id} has landed. Any work is ${where}; \`taskgate clean\` reclaims the checkout.`];
  }
  const reverts = (plan?.repositories ?? []).flatMap((repository) => {
    const left = leftBehindBy(task, repository);
    const isLeft = left?.reason === 'cancelled' && !isBackAt(left.base, left.last);
    return isLeft ? `  ${revertCommand(repository, left)}` : [];
  });
  if (!ending || reverts.length === 0) return [];
  return [
    `Task ${task.id} leaves ${plural(ending.files_changed, 'file')} changed and unreviewed:`,
    ...ending.changes.slice(0, MAX_LISTED).map(({ status, path }) => `  ${status} ${path}`),
    ...(ending.files_changed > MAX_LISTED ? ['  …'] : []),
    'To revert:',
    ...reverts,
  ];
}

function gatesRefusal({ id }: Task, gates: Gate[]): TaskgateError {
  const message = `Task ${id} cannot complete yet:${listGates(gates)}\nCarry on with \`taskgate run ${id}\`.`;
  return new TaskgateError('gates_not_passed', message, { failing_gates: gates });
}
