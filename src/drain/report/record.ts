import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { Landed } from '../../completion/receipt.ts';
import { unlessMissing } from '../../core/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { type Liveness, liveness, ProcessIdentity } from '../../process/identity.ts';
import { Spent } from '../../runs/decide/budget.ts';
import { Boundary } from '../../runs/records/launch.ts';
import { readRecords } from '../../store/lines.ts';
import { replaceFile } from '../../store/write.ts';
import { STATE_DIR } from '../../workspace/own-files.ts';
import { Bounds, Budget, type Job } from '../job.ts';

const KEPT_RECORDS = 20;

const maybe = z.nullable(z.string());

/** One task's part in a drain. It reports, and the task's own files decide. */
export const Entry = z.object({
  id: z.number(),
  title: z.string(),
  outcome: z.enum(['running', 'completed', 'blocked', 'cancelled']),
  detail: maybe,
  /** The present step while it runs, and afterwards how it ended. */
  message: z.string(),
  next: maybe,
  /** Each stretch that it held a slot. `to` is null while it does. */
  spans: z.array(z.object({ slot: z.number(), from: z.number(), to: z.nullable(z.number()) })),
  rounds: z.number(),
  verdict: maybe,
  audit: Landed.shape.audit,
  commit: maybe,
  branch: maybe,
  spent: Spent,
  /** How many of its runs came before this drain, and are not in `spent`. */
  earlier_runs: z.number(),
});
export type Entry = z.output<typeof Entry>;

export const DrainRecord = z.object({
  id: z.string(),
  supervisor: ProcessIdentity,
  boundary: Boundary,
  repository: z.string(),
  branch: z.string(),
  single: z.boolean(),
  command: z.string(),
  bounds: Bounds,
  /** The tasks that `max_waves` came to when it was first given. */
  within_waves: z.optional(z.array(z.number())),
  state: z.enum(['running', 'paused', 'finished', 'stopped', 'budget_spent', 'failed']),
  message: z.string(),
  started_ms: z.number(),
  ended_ms: z.nullable(z.number()),
  concurrency: z.number(),
  watch: z.boolean(),
  budget: Budget,
  spent: Spent,
  tasks: z.array(Entry),
  /** Ready tasks, in the order that they will start; and approved ones, in the order that they will land. */
  queue: z.array(z.number()),
  landing_queue: z.array(z.number()),
  /** Open tasks in its scope that it has not started. */
  left: z.array(
    z.object({ id: z.number(), title: z.string(), reason: z.string(), next: maybe, proposed: z.boolean() }),
  ),
  left_count: z.number(),
  problems: z.array(z.string()),
});
export type DrainRecord = z.output<typeof DrainRecord>;

export function drainsDir(root: string): string {
  return join(root, STATE_DIR, 'drains');
}

export function drainFile(root: string, id: string, kind: 'json' | 'events' | 'control'): string {
  return join(drainsDir(root), `${id}.${kind}`);
}

export function readDrain(root: string, id: string): DrainRecord | undefined {
  const [record] = readRecords(drainFile(root, id, 'json'), DrainRecord);
  // The file's name counts: an inherited record is renamed before it is rewritten.
  return record && { ...record, id };
}

/** Oldest first. */
export function readDrains(root: string): DrainRecord[] {
  const names = unlessMissing(() => readdirSync(drainsDir(root))) ?? [];
  const drains = names
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readDrain(root, name.slice(0, -5)) ?? []);
  return drains.sort((a, b) => a.started_ms - b.started_ms);
}

export function writeDrain(root: string, record: DrainRecord): void {
  replaceFile(drainFile(root, record.id, 'json'), `${JSON.stringify(record)}\n`);
}

export function drainLiveness({ ended_ms, supervisor }: DrainRecord): Liveness {
  return ended_ms === null ? liveness(supervisor) : 'dead';
}

/** Leaves out those that only run one named task. */
export function runningDrains(root: string): DrainRecord[] {
  return readDrains(root).filter((drain) => !drain.single && drainLiveness(drain) === 'alive');
}

/** The latest drain into this branch that died without ending. */
export function killedDrain(drains: DrainRecord[], origin: Repository, branch: string): DrainRecord | undefined {
  return drains.findLast(
    (drain) =>
      !drain.single &&
      drain.ended_ms === null &&
      drain.repository === origin.worktree &&
      drain.branch === branch &&
      drainLiveness(drain) === 'dead',
  );
}

/** Takes over the record of a drain that was killed, so that its report and its spending go on. One taker wins. */
export function inheritDrain({ root, id, origin, branch, single }: Job): DrainRecord | undefined {
  const over = readDrains(root).filter((drain) => drainLiveness(drain) === 'dead');
  const killed = single ? undefined : killedDrain(over, origin, branch);
  const isTaken =
    killed && unlessMissing(() => renameSync(drainFile(root, killed.id, 'json'), drainFile(root, id, 'json')) ?? true);
  const outdated = [
    ...over.filter((drain) => drain.single),
    ...over.filter((drain) => !drain.single).slice(0, -KEPT_RECORDS),
  ];
  for (const old of isTaken ? [...outdated, killed] : outdated) {
    for (const kind of ['json', 'events', 'control'] as const) rmSync(drainFile(root, old.id, kind), { force: true });
  }
  return isTaken ? killed : undefined;
}

/** Everything that it took has landed, and nothing that it could have been asked to take is left. */
export function hasSucceeded({ state, tasks, left, problems }: DrainRecord): boolean {
  return (
    state === 'finished' &&
    problems.length === 0 &&
    tasks.every(({ outcome }) => outcome === 'completed') &&
    left.every(({ proposed }) => proposed)
  );
}
