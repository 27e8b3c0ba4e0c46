import { TaskgateError } from '../core/errors.ts';
import { allRows } from '../tasks/rows.ts';
import { ignoreOwnFiles } from '../workspace/ignore.ts';
import { findSources } from './find.ts';
import { planImport, type SourcePlan } from './plan.ts';
import { importProjects } from './projects.ts';
import { type Decision, publishTasks } from './publish.ts';
import { readReservations, removeFulfilled } from './reservations.ts';
import { screen } from './screen.ts';

const REPORT_EVERY = 500;

export type ImportRequest = {
  root: string;
  path: string;
  actor: string;
  dryRun: boolean;
  name: string | undefined;
  onProgress(step: 'Checking' | 'Importing', done: number, total: number): void;
};

/** Adds the tasks at a path that the workspace does not have yet. It changes neither the source nor any older task. */
export async function importBacklog({
  root,
  path,
  actor,
  dryRun,
  name,
  onProgress,
}: ImportRequest): Promise<(SourcePlan & { projects: string[] })[]> {
  const sources = findSources(path);
  if (name && sources.length > 1) {
    const paths = sources.map((source) => source.path).join(', ');
    throw new TaskgateError(
      'validation_error',
      `--source names one backlog, and there are several: ${paths}. Import each by itself.`,
    );
  }
  const total = sources.reduce((sum, { tasks }) => sum + tasks.length, 0);
  let done = 0;
  const countTask = (): void => {
    if (done % REPORT_EVERY === 0) onProgress('Checking', done, total);
    done++;
  };
  for (const source of sources) screen(source, countTask);

  const decide = (firstId?: number): Decision => {
    const rows = allRows({ root });
    const reservations = readReservations(root, rows);
    const reserved = new Map(reservations.flatMap(({ numbers }) => numbers));
    const plans = planImport(sources, { rows, firstId: firstId ?? (rows[0]?.id ?? 0) + 1, reserved, name });
    return { plans, reservations };
  };
  let { plans, reservations } = decide();
  // Projects come first, so that no task ever names one that is missing.
  const projects = sources.map((source) => importProjects(root, source, dryRun));
  if (!dryRun && plans.some(({ added }) => added.length > 0)) {
    ignoreOwnFiles({ root });
    plans = await publishTasks(root, actor, decide, (done, total) => onProgress('Importing', done, total));
  } else if (!dryRun) removeFulfilled(root, reservations);
  return plans.map((plan, index) => ({ ...plan, projects: projects[index] ?? [] }));
}
