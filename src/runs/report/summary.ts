import * as z from 'zod/mini';
import { Landed } from '../../completion/receipt.ts';
import { Change } from '../../git/diff.ts';
import { readRounds } from '../../review/rounds.ts';
import { Finding } from '../../review/verdict.ts';
import { readPhases } from '../../tasks/phases.ts';
import { readTask, type TaskLocation } from '../../tasks/task.ts';
import { addSpent, Spent, spentBy } from '../decide/budget.ts';
import { readHistory } from '../records/history.ts';
import { awaitsCommand, type Launch } from '../records/launch.ts';
import { readStatusFile } from '../records/status-file.ts';
import { type Supervision, supervisionOf } from './supervision.ts';

const maybe = z.nullable(z.string());

/** Where a task's run stands, and what it has come to. */
export const Summary = z.object({
  id: z.number(),
  task_dir: z.string(),
  title: z.string(),
  status: z.string(),
  status_detail: maybe,
  phase: z.string(),
  /** `unwatched`: the agent lives and its watcher does not. `interrupted`: neither does, and the launch never ended. */
  run: z.enum(['never', 'running', 'unwatched', 'interrupted', 'unknown', 'ended']),
  /** It completed, or took the single step that was asked for. */
  succeeded: z.boolean(),
  message: z.string(),
  next: maybe,
  author: maybe,
  reviewer: maybe,
  runner_resolution: maybe,
  pid: z.nullable(z.number()),
  watcher_pid: z.nullable(z.number()),
  rounds: z.number(),
  verdict: maybe,
  grade: maybe,
  findings: z.array(Finding),
  repeated_finding_ids: z.array(z.string()),
  checks: z.array(z.object({ command: z.string(), passed: z.boolean() })),
  files_changed: z.nullable(z.number()),
  changes: z.array(Change),
  spent: Spent,
  /** Agents that reported no cost. Theirs is not in `spent.cost_usd`. */
  unpriced: z.array(z.string()),
  landed: z.nullable(Landed),
  override: z.nullable(z.object({ by: z.string(), reason: z.string() })),
});
export type Summary = z.output<typeof Summary>;

export function summarise(location: TaskLocation): Summary {
  const supervision = supervisionOf(location);
  const { launch } = supervision;
  const task = readTask(location);
  const { runs, receipt } = readHistory(task, launch);
  const rounds = readRounds(task);
  const [round, ending, pair] = [rounds.at(-1), launch?.ending, launch?.plan.binding.pair];
  const run = runState(supervision);
  const live = run === 'running' ? readStatusFile(task) : {};
  const checks = new Map(
    runs.flatMap(({ command = '', outcome, setup }) =>
      outcome.kind === 'checked' && !setup ? [[command, outcome.passed]] : [],
    ),
  );
  return {
    ...{ id: task.id, task_dir: task.dir, title: task.title, status: task.status, status_detail: task.status_detail },
    phase: readPhases(task).phase,
    run,
    succeeded: !!ending && task.status !== 'cancelled' && (ending.status === 'completed' || awaitsCommand(ending)),
    message: run === 'ended' ? (ending?.message ?? '') : (live.current_step ?? MESSAGES[run]),
    next: nextCommand(task.id, run, task.status === 'cancelled' ? undefined : launch),
    author: pair?.author_runner ?? null,
    reviewer: pair?.reviewer_runner ?? null,
    runner_resolution: launch?.plan.runner_resolution ?? null,
    pid: (supervision.run ?? runs.at(-1))?.processes.root.pid ?? null,
    watcher_pid: launch?.watcher.pid ?? null,
    rounds: rounds.length,
    verdict: round?.decision ?? null,
    grade: round?.grade ?? null,
    findings: round?.findings ?? [],
    repeated_finding_ids: round?.repeated_finding_ids ?? [],
    checks: [...checks].map(([command, passed]) => ({ command, passed })),
    files_changed: ending?.files_changed ?? null,
    changes: ending?.changes ?? [],
    spent: addSpent(spentBy(runs), supervision.run && live.spent),
    unpriced: [...new Set(runs.flatMap(({ agent, usage }) => (agent && usage.cost_usd === null ? agent.name : [])))],
    landed: receipt?.landed ?? null,
    override: receipt?.override ? { by: receipt.override.by, reason: receipt.override.reason } : null,
  };
}

const MESSAGES = {
  never: 'Taskgate has never run it.',
  running: 'Starting.',
  unwatched: 'Its watcher has died, and its agent is still running.',
  interrupted: 'Its watcher died before the work was finished. Nothing is lost.',
  unknown: 'It was started in another PID namespace, so whether it still runs is unknown from here.',
};

function runState({ launch, watcher, child, any }: Supervision): Summary['run'] {
  if (!launch) return 'never';
  if (watcher === 'alive') return 'running';
  if (any === 'unknown') return 'unknown';
  if (child === 'alive') return 'unwatched';
  return launch.ending ? 'ended' : 'interrupted';
}

function nextCommand(id: number, run: Summary['run'], launch: Launch | undefined): string | null {
  if (!launch || run === 'unknown' || launch.ending?.status === 'completed') return null;
  if (run === 'running') return `taskgate wait ${id}`;
  if (launch.plan.isolation) return `taskgate ${launch.ending?.detail === 'awaiting_landing' ? 'land' : 'run'} ${id}`;
  if (run === 'unwatched') return `taskgate reattach ${id}`;
  if (launch.plan.outside_author) return `taskgate submit ${id}`;
  const detail = launch.ending?.detail;
  return `taskgate ${detail === 'awaiting_review' ? 'review' : detail === 'rework_required' ? 'author' : 'run'} ${id}`;
}
