import { openScope } from '../../admission/scope.ts';
import { digest, randomId } from '../../core/ids.ts';
import { timestamp } from '../../core/time.ts';
import { stoppedMidway } from '../../git/midway.ts';
import { spawnGated } from '../../process/gated.ts';
import { bind, sameTerms } from '../../review/binding.ts';
import { enterPhase, readPhases } from '../../tasks/phases.ts';
import { trace } from '../../tasks/trace.ts';
import type { Work } from '../decide/observe.ts';
import { preparePipeline } from '../extensions/prepare-pipeline.ts';
import { unfinishedBindings } from '../launch/plan.ts';
import { type Started, writeJournal } from '../records/journal.ts';
import { type Launch, takesHolds, workflowOf } from '../records/launch.ts';
import { runFiles } from '../records/paths.ts';
import { updateRunnerFile } from '../records/runner-file.ts';
import { type Seal, sealRecords } from '../records/seal.ts';
import { publishStatus } from '../records/status-file.ts';
import { type AgentStep, prepareAgent, prepareCheck } from './prepare.ts';

/** A run in progress. `exited` is missing if it was adopted from a watcher that died. */
export type Running = { run: Started; seal: Seal | undefined; exited?: Promise<unknown>; restored?: string[] };

export type Runnable = AgentStep | { kind: 'check'; command: string; setup?: boolean };

/** Spawns a run, records it everywhere, and only then lets it begin. */
export async function startRun(step: Runnable, work: Work, launch: Launch): Promise<Running> {
  const { task } = work;
  const { plan } = launch;
  const run_id = `${String(work.runs.length + 1).padStart(3, '0')}-${step.kind}-${randomId().slice(0, 8)}`;
  const files = runFiles(task, run_id);
  const { invocation, ...prepared } = await (step.kind === 'check'
    ? prepareCheck(step, work, launch, files)
    : step.kind === 'author' && plan.pipeline
      ? preparePipeline(plan.pipeline, work, launch, files)
      : prepareAgent(step, work, launch, files));
  // A check's two streams are read as one, in the order that they were written.
  const child = await spawnGated(invocation, step.kind === 'check' ? { ...files, stderr: files.stdout } : files);
  try {
    const run: Started = {
      record: 'started',
      run_id,
      kind: step.kind,
      ...prepared,
      started_ms: Date.now(),
      processes: child.tree,
      subject: work.subject,
      heads: work.snapshots.map(({ head }) => head),
      midway: plan.repositories.some(stoppedMidway) || undefined,
      progress_key: work.progressKey,
      admission_id:
        step.kind === 'author' && !sameTerms(unfinishedBindings(task).at(-1), plan.binding) ? randomId() : undefined,
    };
    writeJournal(task, run);
    if (takesHolds(plan) && (step.kind !== 'review' || !run.confined)) {
      for (const [index, repository] of plan.repositories.entries())
        await openScope(repository, task, run_id, child.tree, work.snapshots[index]);
    }
    if (run.admission_id) bind(task, { ...plan.binding, admission_id: run.admission_id, evaluated_at: timestamp() });
    await announce(run, work, launch);
    const seal = run.confined ? undefined : sealRecords(task, run);
    child.open();
    return { run, seal, exited: child.exited };
  } catch (error) {
    child.abandon();
    throw error;
  }
}

async function announce(run: Started, { task, runs }: Work, launch: Launch): Promise<void> {
  const { root } = run.processes;
  const files = runFiles(task, run.run_id);
  const workflow = workflowOf(launch.plan);
  const runner = run.agent && {
    runner: run.agent.name,
    runner_resolution: run.kind === 'author' ? launch.plan.runner_resolution : 'explicit_flag',
  };
  if (run.agent && run.kind !== 'question') {
    const wasReviewed = runs.some(({ outcome }) => outcome.kind === 'reviewed');
    const phase = run.kind === 'review' ? 'review' : wasReviewed ? 'rework' : 'implementation';
    enterPhase(task, phase, { workflow, runner: run.agent.name });
  }
  await updateRunnerFile(task, {
    ...runner,
    pid: root.pid,
    process_identity: digest(root.start).replace('sha256:', ''),
    child_started_at: timestamp(),
    prompt_path: files.stdin,
    log_path: files.stdout,
    launch,
  });
  publishStatus(task, {
    state: 'running',
    current_step: run.title,
    phase: readPhases(task).phase,
    workflow,
    ...runner,
  });
  trace(task, `${run.title}${run.confined ? '' : ', outside any sandbox'}.`);
}
