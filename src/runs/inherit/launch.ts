import type { Hold } from '../../admission/ledger.ts';
import { hasCode } from '../../core/errors.ts';
import { randomId } from '../../core/ids.ts';
import { changesIfStored } from '../../git/diff.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { isApproval, readRounds } from '../../review/rounds.ts';
import { authorWorkAfter } from '../../task-agent/approval.ts';
import { type OldRunner, readOldRunner } from '../../task-agent/runner.ts';
import type { Task } from '../../tasks/task.ts';
import { measure } from '../../workspace/measure.ts';
import { readSettings } from '../../workspace/settings.ts';
import { unfinishedBindings } from '../launch/plan.ts';
import { blocked, type Ending, type Launch } from '../records/launch.ts';
import { replaceLaunch } from '../records/runner-file.ts';
import { inheritRuns } from './runs.ts';
import { oldSpans } from './spans.ts';

type Held = { repository: Repository; hold: Hold; isReverted: boolean };

/** Records the launch that we would have left at the point where task-agent stopped. */
export async function inheritLaunch(task: Task, held: Held[]): Promise<void> {
  const [runner, binding] = [readOldRunner(task), unfinishedBindings(task).at(-1)];
  if (!runner || !binding) return;
  const repositories = oldRepositories(task);
  const holds = repositories.map(({ common_dir }) => held.find((it) => it.repository.common_dir === common_dir));
  const bases = repositories.map((repository, index) =>
    holds[index]?.isReverted === false ? holds[index].hold.base : measure(task.root, repository, { keep: true }),
  );
  const changes = held.flatMap(({ repository, hold, isReverted }) =>
    isReverted ? [] : changesIfStored(repository, hold.base.tree, hold.last.tree),
  );
  const wasReview = runner.review_admission?.decision === 'admitted_review';
  const isAuthored = (wasReview || runner.exit_code === 0) && !(held.length > 0 && held.every((it) => it.isReverted));
  const wasReadOnly = !wasReview && held.length === 0 && runner.access_grant?.sandbox_mode === 'read-only';
  const spec = runner.application?.spec;
  const launch: Launch = {
    ...{ id: randomId(), attempt: randomId(), allowance: randomId(), after_receipt: null, bases },
    watcher: { pid: runner.watcher_pid || 1, start: '', boot_id: 'task-agent', pid_namespace: '' },
    boundary: { mode: 'process_session', durability: 'caller_cgroup' },
    plan: {
      ...{ goal: 'author', actor: 'task-agent', repositories, binding, runner_resolution: 'earlier_launch' },
      ...{ models: {}, added_checks: [], required_checks: [], settings: readSettings(task) },
      sandbox_mode: wasReadOnly ? 'read-only' : 'workspace-write',
      // A Python application cannot be loaded, and its gates must not lapse unseen.
      application: spec ? { path: spec, export: '', digest: '', hooks: [], evidence_ids: [] } : undefined,
    },
    ending: { ...endingOf(task, isAuthored), files_changed: changes.length, changes: changes.slice(0, 200) },
  };
  if (isAuthored) inheritRuns(task, launch, runner.access_grant?.sandbox_mode !== 'danger-full-access');
  await replaceLaunch(task, undefined, { ...stillTrue(runner), launch }).catch((error) => {
    if (!hasCode(error, 'already_running')) throw error;
  });
}

/** Where task-agent's unfinished work on a task lies. */
export function oldRepositories(task: Task): Repository[] {
  const runner = readOldRunner(task);
  if (!runner || unfinishedBindings(task).length === 0) return [];
  const written = oldSpans(task).map(({ repository }) => repository);
  const granted = runner.access_grant?.granted_directories ?? [];
  return written.length > 0 ? written : granted.flatMap((dir) => findRepository(dir) ?? []);
}

function endingOf(task: Task, isAuthored: boolean): Ending {
  if (task.status === 'cancelled') return { status: 'cancelled', detail: null, message: 'Cancelled.' };
  if (!isAuthored) return blocked('interrupted', "task-agent's author left no finished work.");
  const round = readRounds(task).at(-1);
  return round && !isApproval(round) && !authorWorkAfter(task, round.recorded_at)
    ? blocked('rework_required', "task-agent's reviewer asked for rework.")
    : blocked('awaiting_review', "task-agent's author has finished.");
}

/** Later launches keep keys that they do not know, so those that describe only the old process go now. */
function stillTrue({
  command,
  write_scope_run_id,
  launch_pending,
  scope_cleanup,
  dry_run,
  ...rest
}: OldRunner): object {
  return rest;
}
