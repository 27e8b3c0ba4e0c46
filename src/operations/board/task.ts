import * as z from 'zod/mini';
import { readContract } from '../../completion/contract.ts';
import { Receipt } from '../../completion/receipt.ts';
import { readOrigin } from '../../importers/origin.ts';
import { Round, readRounds } from '../../review/rounds.ts';
import { Spent } from '../../runs/decide/budget.ts';
import { readHistory } from '../../runs/records/history.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { summarise } from '../../runs/report/summary.ts';
import { readRow } from '../../tasks/rows.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';
import { Card, cardOf } from './card.ts';
import { deliverablesOf, documentsOf } from './files.ts';
import { Column, surveyOf } from './survey.ts';
import { PhaseRow, phasesOf, RunRow, runsOf } from './timeline.ts';

const MAX_RELATED = 100;

const maybe = z.nullable(z.string());

export const detail = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({
    card: Card,
    /** The tool that it was imported from, and its id there. */
    origin: z.nullable(z.object({ format: z.string(), id: z.string(), scope: z.string() })),
    criteria: z.array(z.object({ id: z.string(), text: z.string() })),
    related: z.array(
      z.object({ relation: z.string(), id: z.number(), title: z.string(), status: z.string(), column: Column }),
    ),
    phases: z.array(PhaseRow),
    runs: z.array(RunRow),
    rounds: z.array(Round),
    receipt: z.nullable(Receipt),
    author: maybe,
    reviewer: maybe,
    spent: Spent,
    unpriced: z.array(z.string()),
    documents: z.array(z.object({ name: z.string(), text: z.string(), whole: z.boolean() })),
    deliverables: z.array(z.object({ name: z.string(), bytes: z.number() })),
  }),
  run(input, context) {
    const task = taskAt(context, input.task);
    const survey = surveyOf(context);
    const row = survey.rows.find(({ slug }) => slug === task.folder) ?? readRow(task.root, task.folder);
    const { author, reviewer, spent, unpriced } = summarise(task);
    const relations = {
      'Part of': [task.parent],
      'Waits on': task.blocked_by,
      Blocks: survey.rows.filter(({ blocked_by }) => blocked_by?.includes(task.id)).map(({ id }) => id),
      Subtasks: survey.rows.filter(({ parent }) => parent === task.id).map(({ id }) => id),
      'Noticed during': [task.discovered_from],
      'Follow-ups': survey.rows.filter(({ discovered_from }) => discovered_from === task.id).map(({ id }) => id),
    };
    const runs = runsOf(task);
    const rounds = readRounds(task);
    return {
      card: cardOf(survey, row),
      origin: readOrigin(row.imported_from) ?? null,
      criteria: readContract(task, []).criteria,
      related: Object.entries(relations).flatMap(([relation, ids]) =>
        ids.slice(0, MAX_RELATED).flatMap((id) => {
          const other = id === null ? undefined : survey.find(id);
          if (!other) return [];
          return { relation, id: other.id, title: other.title, status: other.status, column: survey.columnOf(other) };
        }),
      ),
      phases: phasesOf(task, runs),
      runs,
      rounds,
      author,
      reviewer,
      spent,
      unpriced,
      receipt: readHistory(task, readLaunch(task)).receipt ?? null,
      documents: documentsOf(task),
      deliverables: deliverablesOf(task),
    };
  },
});
