import * as z from 'zod/mini';
import { attention } from '../../drain/report/attention.ts';
import { type DrainRecord, drainLiveness, readDrains } from '../../drain/report/record.ts';
import { addSpent, Spent, spentBy } from '../../runs/decide/budget.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { JOURNAL_FILE } from '../../runs/records/paths.ts';
import { summarise } from '../../runs/report/summary.ts';
import { PROPOSED } from '../../runs/steps/follow-ups.ts';
import { byUrgency } from '../../tasks/ready.ts';
import type { Row } from '../../tasks/rows.ts';
import { locate } from '../../tasks/task.ts';
import { presentDrain } from '../drain/outputs.ts';
import { defineOperation } from '../operation.ts';
import { Card, cardOf, wasLaunched } from './card.ts';
import { fileCache } from './file-cache.ts';
import { isDeadEnd, Need } from './need.ts';
import { byColumn, Column, type Survey, surveyOf } from './survey.ts';

const MAX_NEEDS = 50;

const Warning = z.extend(Need, { task: z.nullable(z.number()) });

const spending = fileCache<Spent>();

export const overview = defineOperation({
  input: z.strictObject({}),
  output: z.object({
    counts: z.record(Column, z.number()),
    /** The first tasks that need a person, and how many there are. */
    needs: z.array(Card),
    needs_total: z.number(),
    /** What the latest drain has to say that no task's state shows. */
    warnings: z.array(Warning),
    running: z.array(Card),
    draining: z.boolean(),
    /** By every run of every task, a live one as far as it has reported. */
    spent: Spent,
  }),
  run(_input, context) {
    const survey = surveyOf(context);
    const { waiting, ready, implementation, review, blocked, done } = byColumn(survey, survey.rows);
    const begun = new Set([...implementation, ...review].filter((row) => wasLaunched(survey, row)));
    const active = [...begun].sort(byUrgency).map((row) => cardOf(survey, row));
    const stuck = new Set([
      ...blocked.sort((a, b) => Number(isProposed(a)) - Number(isProposed(b)) || byUrgency(a, b)),
      ...ready.filter(({ owner_type }) => owner_type === 'human'),
      ...survey.rows.filter((row) => !begun.has(row) && (row.problem || survey.waitingOn(row).some(isDeadEnd))),
    ]);
    const troubled = active.filter(({ need }) => need);
    const running = active.filter(({ work }) => work?.state === 'running');
    const drains = readDrains(survey.root).filter(({ single }) => !single);
    return {
      counts: {
        waiting: waiting.length,
        ready: ready.length,
        implementation: implementation.length,
        review: review.length,
        blocked: blocked.length,
        done: done.length,
      },
      needs: [...troubled, ...[...stuck].slice(0, MAX_NEEDS).map((row) => cardOf(survey, row))],
      needs_total: troubled.length + stuck.size,
      warnings: drains.slice(-1).flatMap((record) => warningsOf(survey.root, record)),
      running,
      draining: drains.some((record) => drainLiveness(record) === 'alive'),
      spent: spentIn(survey, running),
    };
  },
});

function isProposed({ status_detail }: Row): boolean {
  return status_detail === PROPOSED;
}

function warningsOf(root: string, record: DrainRecord): z.output<typeof Warning>[] {
  const { liveness, ended_ms, message } = presentDrain(root, record);
  // A blocked task may have been seen to since the drain ended, so its own files speak for it.
  const landed = record.tasks.filter(({ outcome }) => outcome === 'completed');
  return [
    ...(liveness === 'dead' && ended_ms === null ? [{ task: null, message, next: null }] : []),
    ...attention({ ...record, tasks: landed, left: [] }),
  ].map(({ task, message, next }) => ({ task, message, next, reason: task === null ? 'drain' : 'risky_merge' }));
}

function spentIn({ root, rows }: Survey, running: Card[]): Spent {
  const live = new Set(running.map(({ slug }) => slug));
  const spentOn = ({ path, slug }: Row): Spent | undefined =>
    live.has(slug)
      ? summarise(locate(root, slug)).spent
      : spending(`${root}/${path}/${JOURNAL_FILE}`, () => spentBy(readJournal(locate(root, slug)).runs));
  return rows.map(spentOn).reduce<Spent>(addSpent, spentBy([]));
}
