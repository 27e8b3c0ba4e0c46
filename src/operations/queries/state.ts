import * as z from 'zod/mini';
import { holdOf } from '../../admission/scope.ts';
import { isGated } from '../../completion/contract.ts';
import { Gate } from '../../completion/gates.ts';
import { fingerprintOf } from '../../git/snapshot.ts';
import type { Liveness } from '../../process/identity.ts';
import { ReviewStatus } from '../../review/status.ts';
import { inheritedWrites } from '../../runs/inherit/blockers.ts';
import { repositoriesOf } from '../../runs/launch/repositories.ts';
import { readRunnerFile } from '../../runs/records/runner-file.ts';
import { readStatusFile } from '../../runs/records/status-file.ts';
import { Actuality, actualityOf } from '../../runs/report/actuality.ts';
import { type Inspection, inspect } from '../../runs/report/gates.ts';
import { readProgress } from '../../runs/report/progress.ts';
import { readPhases } from '../../tasks/phases.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';

const EVIDENCE: Record<Liveness, string> = {
  alive: 'identity_match',
  dead: 'identity_mismatch',
  unknown: 'different_pid_namespace',
};
const RUNNER_KEYS = ['runner', 'workflow', 'started_at', 'finished_at', 'exit_code', 'supervision_boundary'];

export const state = defineOperation({
  input: z.strictObject({ task }),
  output: z.lazy(() =>
    z.looseObject({
      schema_version: z.literal(1),
      task_dir: z.string(),
      task_ref: z.string(),
      status: z.string(),
      phase: z.string(),
      phase_sequence: z.array(z.string()),
      contract_gate_status: z.enum(['gated', 'ungated']),
      completion: z.looseObject({ ready: z.boolean(), reason: z.optional(z.string()), failing_gates: z.array(Gate) }),
      review: ReviewStatus,
      actuality: Actuality,
    }),
  ),
  run(input, context) {
    const task = taskAt(context, input.task);
    const inspection = inspect(task);
    const { work } = inspection;
    const { phase, history } = readPhases(task);
    const gates = allGates(inspection);
    return {
      schema_version: 1 as const,
      task_dir: task.dir,
      task_ref: String(task.id),
      status: task.status,
      status_detail: task.status_detail,
      phase,
      phase_sequence: history.map((entry) => entry.phase),
      contract_gate_status:
        isGated(work.contract) || (inspection.supervision.launch && work.review.required)
          ? ('gated' as const)
          : ('ungated' as const),
      completion: {
        ready: gates.length === 0,
        reason: gates.map(({ reason }) => reason).join(' ') || undefined,
        failing_gates: gates,
        override: work.receipt?.override ?? undefined,
      },
      review: work.review,
      actuality: actualityOf(task, context.env),
      run_status: readStatusFile(task),
      progress: readProgress(task),
      outstanding_write_results: outstandingWrites(inspection),
      supervision: describeSupervision(inspection),
    };
  },
});

/** As in task-agent, `ready` means that the task is completed and has earned it. */
function allGates({ work, gates }: Inspection): Gate[] {
  const { task, contract } = work;
  const all = [...gates];
  if (!contract.hasFile)
    all.unshift({ gate: 'contract_absent', reason: 'There is no task_contract.json; the first launch writes one.' });
  if (task.status !== 'completed') all.push({ gate: 'status_not_completed', reason: `The status is ${task.status}.` });
  return all;
}

function outstandingWrites({ work, supervision }: Inspection): object[] {
  if (!supervision.launch) return inheritedWrites(work.task);
  if (work.receipt) return [];
  return repositoriesOf(work.task, supervision.launch).flatMap((repository) => {
    const hold = holdOf(repository, work.task);
    return (
      hold?.run_ids.map((run_id) => ({ repository: repository.worktree, run_id, digest: fingerprintOf(hold.last) })) ??
      []
    );
  });
}

function describeSupervision({ work, supervision }: Inspection): object {
  const { launch, run, watcher, child, any } = supervision;
  const file = readRunnerFile(work.task);
  const processes = [
    { role: 'child', pid: run?.processes.root.pid ?? file.pid, liveness: child },
    { role: 'watcher', pid: launch?.watcher.pid ?? file.watcher_pid, liveness: watcher },
  ].flatMap(({ liveness, ...process }) => (liveness === 'dead' ? [] : { ...process, evidence: EVIDENCE[liveness] }));
  const recorded = Object.fromEntries(RUNNER_KEYS.map((key) => [key, file[key] ?? null]));
  return { live: any !== 'dead', liveness: any, processes, dry_run: file.dry_run === true, ...recorded };
}
