import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { readContract } from '../../completion/contract.ts';
import { asTaskgateError } from '../../core/errors.ts';
import { readRounds } from '../../review/rounds.ts';
import { RUNNER_FILE } from '../../runs/records/paths.ts';
import { readStatusFile } from '../../runs/records/status-file.ts';
import { actualityOf } from '../../runs/report/actuality.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { PRIORITIES } from '../../tasks/fields.ts';
import type { Row } from '../../tasks/rows.ts';
import { criteriaOf } from '../../tasks/sections.ts';
import { locate, readTask, type Task } from '../../tasks/task.ts';
import { present } from '../backlog/outputs.ts';
import { Need, needOf } from './need.ts';
import { Column, type Survey } from './survey.ts';

const maybe = z.nullable(z.string());

const Work = z.object({
  state: Summary.shape.run,
  phase: z.string(),
  /** Whose turn it is, or was last. */
  agent: maybe,
  round: z.number(),
  message: z.string(),
  /** What the agent last said or did. */
  activity: maybe,
  next: maybe,
  /** When a file of the run last changed. */
  heard_ms: z.nullable(z.number()),
  stale: z.boolean(),
  overridden: z.boolean(),
});
type Work = z.output<typeof Work>;

export const Card = z.object({
  id: z.number(),
  slug: z.string(),
  title: z.string(),
  status: z.string(),
  status_detail: maybe,
  column: Column,
  priority: z.enum(PRIORITIES),
  labels: z.array(z.string()),
  assignee: maybe,
  claimed_by: maybe,
  completed_at: maybe,
  waiting_on: z.array(z.object({ id: z.number(), status: z.string() })),
  has_open_subtasks: z.boolean(),
  /** `met` is the last reviewer's word, and null before any review. */
  criteria: z.object({ met: z.nullable(z.number()), total: z.number() }),
  work: z.nullable(Work),
  need: z.nullable(Need),
});
export type Card = z.output<typeof Card>;

/** A task at a glance. One whose files cannot be read still gets a card, which says so. */
export function cardOf(survey: Survey, row: Row): Card {
  const { id, slug, title, status, status_detail, priority, labels = [], assignee = null, completed_at = null } = row;
  const card: Card = {
    id,
    slug,
    title,
    status,
    status_detail,
    priority,
    labels,
    assignee,
    completed_at,
    column: survey.columnOf(row),
    waiting_on: survey.waitingOn(row),
    has_open_subtasks: survey.hasOpenSubtasks(row),
    claimed_by: null,
    criteria: { met: null, total: 0 },
    work: null,
    need: null,
  };
  try {
    const task = readTask(locate(survey.root, slug));
    card.claimed_by = present(survey.root, row).claimed_by ?? null;
    card.criteria = criteriaMet(task);
    if (wasLaunched(survey, row)) card.work = workOf(task, survey.env);
    return { ...card, need: needOf(card, row) };
  } catch (error) {
    return { ...card, need: needOf(card, { ...row, problem: asTaskgateError(error).message }) };
  }
}

export function wasLaunched({ root }: Survey, { path }: Row): boolean {
  return existsSync(join(root, path, RUNNER_FILE));
}

function criteriaMet(task: Task): Card['criteria'] {
  const judged = readRounds(task).at(-1)?.criteria ?? [];
  if (judged.length === 0) return { met: null, total: criteriaOf(task.body).length };
  const { criteria } = readContract(task, []);
  const met = criteria.filter(({ id }) => judged.some((each) => each.id === id && each.status === 'PASS'));
  return { met: met.length, total: criteria.length };
}

function workOf(task: Task, env: NodeJS.ProcessEnv): Work {
  const { run, phase, author, reviewer, rounds, message, next, override } = summarise(task);
  const { observed, stale } = actualityOf(task, env);
  const isOver = run === 'ended' || run === 'never';
  return {
    state: run,
    phase,
    message,
    next,
    overridden: override !== null,
    agent: phase === 'review' ? reviewer : author,
    round: isOver ? rounds : rounds + 1,
    activity: run === 'running' && supervisionOf(task).run?.agent ? readStatusFile(task).activity || null : null,
    heard_ms: observed.length > 0 ? Math.max(...observed.map(({ modified_at }) => modified_at * 1000)) : null,
    stale: stale && !isOver,
  };
}
