import { park, releaseCancelled } from '../../admission/release.ts';
import { timestamp } from '../../core/time.ts';
import { type Change, changesIfStored } from '../../git/diff.ts';
import { readRounds } from '../../review/rounds.ts';
import { afterCompletion } from '../../tasks/completed.ts';
import { enterPhase, readPhases } from '../../tasks/phases.ts';
import { trace } from '../../tasks/trace.ts';
import { updateTask } from '../../tasks/update.ts';
import { announceEnding, outageBehind } from '../extensions/announce.ts';
import { readHistory } from '../records/history.ts';
import { awaitsCommand, type BlockReason, type Ending, type Launch } from '../records/launch.ts';
import { updateRunnerFile } from '../records/runner-file.ts';
import { publishStatus } from '../records/status-file.ts';
import type { Owner } from '../watch/owner.ts';
import { unshieldSettings } from './settings-shield.ts';

const MAX_LISTED_CHANGES = 200;
const REPORTED_STATES: Partial<Record<BlockReason, string>> = {
  waiting_for_quota: 'waiting_for_quota',
  application_failed: 'failed',
};

/** Records how a launch ended and gives up the task. runner.json comes last: until then, this can be done again. */
export async function endLaunch(owner: Owner, wanted: Ending): Promise<void> {
  const { launch } = owner;
  const { plan } = launch;
  // A run that finishes never overwrites a cancellation.
  const task = await updateTask(owner.task, plan.actor, ({ status }) =>
    status === 'cancelled' ? undefined : { status: wanted.status, status_detail: wanted.detail },
  );
  const isCancelled = task.status === 'cancelled' && wanted.status !== 'completed';
  const ending: Ending = isCancelled ? { status: 'cancelled', detail: null, message: 'Cancelled.' } : wanted;
  const state = ending.status === 'completed' ? 'completed' : 'blocked';

  for (const repository of plan.repositories) {
    await unshieldSettings(task, repository);
    await (isCancelled ? releaseCancelled : park)(repository, task);
  }
  // dev-pipeline has said that its attempt failed, which tells more than `blocked`.
  const hasFailed = state === 'blocked' && readPhases(task).phase === 'failed';
  if (!awaitsCommand(ending) && !hasFailed) enterPhase(task, state, { state: ending.detail ?? ending.status });
  if (task.status === 'completed') await afterCompletion(task, plan.actor);

  const { runs, receipt } = readHistory(task, launch);
  const [last, round] = [runs.at(-1), readRounds(task).at(-1)];
  const exit_code = last?.exit_code ?? null;
  publishStatus(task, {
    state: hasFailed ? 'failed' : ((ending.detail && REPORTED_STATES[ending.detail]) ?? state),
    current_step: ending.message,
    phase: readPhases(task).phase,
    exit_code,
    review_round: round?.round,
    review_result: round?.decision,
  });
  trace(task, `${ending.detail ? `Blocked (${ending.detail}). ` : ''}${ending.message}`);
  const outage = outageBehind(ending, last);
  if (outage) trace(task, await (await import('../../review/outage.ts')).fileOutage(task, outage, plan.actor));
  announceEnding(owner, ending, receipt?.receipt_id);
  const changes = changesOf(launch, receipt?.repositories ?? last?.after ?? []);
  await updateRunnerFile(task, {
    finished_at: timestamp(),
    exit_code,
    outcome: state === 'completed' ? 'succeeded' : awaitsCommand(ending) ? 'rejected_completion_contract' : 'failed',
    launch: {
      ...launch,
      ending: { ...ending, files_changed: changes.length, changes: changes.slice(0, MAX_LISTED_CHANGES) },
    },
  });
}

function changesOf({ plan, bases, landing }: Launch, ends: { tree: string }[]): Change[] {
  return plan.repositories.flatMap((repository, index) => {
    const base = bases[index]?.tree;
    const seen = ends[index]?.tree;
    // A merge moves the base, so the tree must be the merged one too.
    const tree = landing?.carried && seen === landing.carried.reviewed_tree ? landing.carried.tree : seen;
    if (!base || !tree) return [];
    const prefix = plan.repositories.length > 1 ? `${repository.worktree}/` : '';
    return changesIfStored(repository, base, tree).map(({ status, path }) => ({ status, path: prefix + path }));
  });
}
