import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import { timestamp } from '../core/time.ts';
import { joinParts, section, standingInstructions, taskSection } from '../runs/prompts/shared.ts';
import { updateRunnerFile } from '../runs/records/runner-file.ts';
import { publishStatus } from '../runs/records/status-file.ts';
import { finalise } from '../runs/steps/finalise.ts';
import { adoptRun } from '../runs/watch/adopt.ts';
import { type Consulted, consult } from '../runs/watch/consult.ts';
import { look } from '../runs/watch/drive.ts';
import type { Owner } from '../runs/watch/owner.ts';
import { wait } from '../runs/watch/wait.ts';
import { createTasks } from '../tasks/create.ts';
import { describeCycle, wavesOf } from '../tasks/graph.ts';
import type { Task } from '../tasks/task.ts';
import { updateTask } from '../tasks/update.ts';
import guidance from './planner.md';

const MAX_SUBTASKS = 50;

const filled = (limit: number): z.ZodMiniString<string> =>
  z.string().check(z.trim(), z.minLength(1), z.maxLength(limit));

const Subtask = z.object({
  key: filled(100),
  title: filled(300),
  summary: filled(20_000),
  criteria: z.array(filled(2000)).check(z.maxLength(30)),
  after: z.array(filled(100)),
});
type Subtask = z.output<typeof Subtask>;
const Answer = z.object({ subtasks: z.array(Subtask).check(z.maxLength(MAX_SUBTASKS)) });

/** Has a read-only planner split the owned task, and creates its subtasks all or none. */
export async function decompose(owner: Owner): Promise<Task[]> {
  const { task, launch } = owner;
  let message = 'The planner gave no plan.';
  try {
    const left = adoptRun(task);
    if (left) await finalise(owner, left);
    const subtasks = await askPlanner(owner);
    const inherited = {
      parent: task.id,
      projects: task.projects,
      labels: task.labels,
      priority: task.priority,
      repos: task.repos,
    };
    const created = await createTasks(
      task,
      (first) =>
        subtasks.map(({ title, summary, criteria, after }) => ({
          ...inherited,
          title,
          summary,
          criteria,
          blocked_by: [...new Set(after)].map((key) => first + subtasks.findIndex((other) => other.key === key)),
        })),
      launch.plan.actor,
    );
    message = `Split into tasks ${created.map(({ id }) => id).join(', ')}.`;
    return created;
  } finally {
    // Waiting for a quota marks the task as in progress, and a question is no work on it.
    await updateTask(task, launch.plan.actor, ({ status }) =>
      status === 'in_progress' ? { status: task.status, status_detail: task.status_detail } : undefined,
    );
    publishStatus(task, { state: 'ready', current_step: message });
    const ending = { status: 'blocked' as const, detail: null, message, files_changed: 0, changes: [] };
    await updateRunnerFile(task, { finished_at: timestamp(), launch: { ...owner.launch, ending } });
  }
}

async function askPlanner(owner: Owner): Promise<Subtask[]> {
  const work = look(owner);
  const brief = joinParts(
    guidance,
    standingInstructions(work, owner.launch.plan),
    taskSection(work, owner.launch.plan),
  );
  let problem = '';
  for (let attempt = 0; attempt < 2; attempt++) {
    const prompt = joinParts(
      brief,
      section('Your last answer could not be used', problem),
      'Plan it now, and give your answer.',
    );
    const ask = (): Promise<Consulted> => consult(owner, { role: 'planner', of: 'author', prompt, answer: Answer });
    let result = await ask();
    for (; 'wait' in result; result = await ask()) await wait(owner, result.wait);
    if ('ending' in result) throw new TaskgateError('planning_failed', `${result.ending.message} No task was created.`);
    try {
      return readPlan(result.answer);
    } catch (error) {
      if (!(error instanceof TaskgateError)) throw error;
      problem = error.message;
    }
  }
  throw new TaskgateError(
    'planning_failed',
    `The planner twice gave no usable plan, so no task was created. ${problem}`,
  );
}

function readPlan(answer: unknown): Subtask[] {
  const { subtasks } = parse(Answer, answer, 'The plan is malformed');
  const keys = subtasks.map(({ key }) => key);
  const { cycle } = wavesOf(
    new Map(subtasks.map(({ after }, index) => [index + 1, after.map((key) => keys.indexOf(key) + 1)])),
  );
  const problems = [
    subtasks.length === 0 && 'It has no subtasks.',
    cycle && `Its subtasks wait on each other in a cycle, by position: ${describeCycle(cycle)}.`,
    ...subtasks.flatMap(({ key, criteria, after }, index) => [
      keys.indexOf(key) < index && `The key "${key}" is used twice.`,
      criteria.length === 0 && `"${key}" has no criteria.`,
      ...after.map((other) => !keys.includes(other) && `"${key}" comes after "${other}", which is no key.`),
    ]),
  ].filter(Boolean);
  if (problems.length > 0) throw new TaskgateError('validation_error', problems.join(' '));
  return subtasks;
}
