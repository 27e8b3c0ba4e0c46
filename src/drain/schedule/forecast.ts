import { TaskgateError } from '../../core/errors.ts';
import { describeCycle, wavesOf } from '../../tasks/graph.ts';
import type { Row } from '../../tasks/rows.ts';
import { locate, readTask, type Task } from '../../tasks/task.ts';
import type { Job } from '../job.ts';
import { isForAnotherRepository } from '../plan.ts';
import { chainLengths, StartOrder } from './order.ts';
import { whyNotTaken } from './refusal.ts';
import { survey } from './survey.ts';

type Named = Pick<Row, 'id' | 'title'>;
export type Forecast = { waves: Named[][]; held: (Named & { reason: string })[] };

/** What a drain would take if every task went well, by wave, and what it would not. A cycle is refused. */
export function forecast(
  job: Job,
  limits: { max_waves?: number | undefined; max_tasks?: number | undefined },
): Forecast {
  const { root, scope } = job;
  const { open, graph, ready, resumable, elsewhere, newest, whyWaiting, unmet } = survey(root, scope, new Set());
  const { waves, cycle } = wavesOf(graph);
  if (cycle) {
    const message = `These tasks wait on each other in a cycle, so none could ever start: ${describeCycle(cycle)}. Remove one edge with \`taskgate dep remove\`.`;
    throw new TaskgateError('dependency_cycle', message, { cycle });
  }
  const rows = new Map(open.map((row) => [row.id, row]));
  const underWay = new Set([...ready, ...resumable].map(({ id }) => id));
  const willComplete = new Set(elsewhere.map(({ id }) => id));
  const order = new StartOrder();
  const chains = chainLengths(graph);
  const found: Forecast = { waves: [], held: [] };
  let room = limits.max_tasks ?? Infinity;

  for (const wave of waves.slice(0, limits.max_waves)) {
    const taken: Named[] = [];
    const unclaimed = wave.flatMap((id) => (willComplete.has(id) ? [] : (rows.get(id) ?? [])));
    for (const row of order.sort(unclaimed, chains, newest)) {
      const { id, title } = row;
      const waits = [...(graph.get(id) ?? []).filter((other) => rows.has(other)), ...unmet(row)];
      const isDue =
        underWay.has(id) ||
        (row.status === 'planned' && waits.length > 0 && waits.every((other) => willComplete.has(other)));
      const reason = !isDue || row.problem ? whyWaiting(row) : whyNotOurs(readTask(locate(root, row.slug)), job);
      if (reason) found.held.push({ id, title, reason });
      else if (room-- > 0) taken.push({ id, title });
    }
    for (const { id } of taken) willComplete.add(id);
    if (taken.length > 0) found.waves.push(taken);
  }
  return found;
}

function whyNotOurs(task: Task, job: Job): string | undefined {
  return isForAnotherRepository(task, job) ? 'It works in another repository.' : whyNotTaken(task, job);
}
