import { isDeepStrictEqual } from 'node:util';
import { assertTrusted, notTrusted, readTrust } from '../../access/trust.ts';
import { readContract } from '../../completion/contract.ts';
import { TaskgateError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { checkoutFor } from '../../drain/checkout/place.ts';
import type { Repository } from '../../git/repository.ts';
import { unfinishedLaunch } from '../../runs/launch/plan.ts';
import type { Plan } from '../../runs/records/launch.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { isOpen } from '../../tasks/fields.ts';
import { allRows } from '../../tasks/rows.ts';
import { locate, readTask, type Task } from '../../tasks/task.ts';
import { SETTINGS_FILE } from '../../workspace/own-files.ts';
import { readSettings } from '../../workspace/settings.ts';
import type { Call } from './call.ts';
import { closed } from './fields.ts';
import { requireOwnRepository } from './repositories.ts';
import { strings, taskNamed } from './subject.ts';

/**
 * A server runs outside its caller's sandbox, and that caller can edit every file in the workspace. So whatever a
 * launch would take from those files is held to the same rules as its input.
 */
export function assertConfined(call: Call): void {
  const { name, input, root, shape } = call;
  if (input.sandbox_mode === 'danger-full-access') throw closed('sandbox_mode danger-full-access');
  assertPlainWords([input.model, input.reviewer_model, input.base, input.branch]);
  const settings = readSettings({ root });
  assertTrusted(root, settings, SETTINGS_FILE);

  const task = taskNamed(call, input.task);
  const inherited = task ? inheritedChecks(task, call) : [];
  const takesAnyTask = !shape.task && shape.detach;
  if (takesAnyTask) for (const other of startedInCheckouts(root)) assertOwnLaunch(other, call);
  if (settings.sandbox === 'required') return;
  if (takesAnyTask) {
    throw new TaskgateError(
      'forbidden',
      `With \`sandbox: none\`, ${name} would run checks that nobody has seen yet, unconfined. Ask the user to start it.`,
    );
  }
  assertChecksTrusted(root, settings.checks, [...strings(input.checks), ...inherited]);
}

/** The files can be rewritten after `assertConfined` has read them, so the plan that was made of them decides. */
export function assertPlanConfined(place: Pick<Call, 'root' | 'context'>, plan: Plan): void {
  const { settings, isolation } = plan;
  if (plan.sandbox_mode === 'danger-full-access') throw closed('sandbox_mode danger-full-access');
  assertPlainWords(Object.values(plan.models));
  assertTrusted(place.root, settings, SETTINGS_FILE);
  for (const repository of isolation ? [isolation.origin] : plan.repositories) {
    if (!isDeepStrictEqual(requireOwnRepository(place, repository.worktree), repository))
      throw closed(`The git folder ${repository.git_dir}`);
  }
  if (settings.sandbox !== 'required')
    assertChecksTrusted(place.root, settings.checks, [...plan.added_checks, ...plan.required_checks]);
}

function assertChecksTrusted(root: string, workspaceChecks: string[], checks: string[]): void {
  const trusted = [...workspaceChecks, ...readTrust(root).checks];
  const unseen = checks.find((check) => !trusted.includes(check));
  if (unseen)
    throw notTrusted(root, `With \`sandbox: none\` the check "${oneLine(unseen)}" would run unconfined, untrusted.`);
}

/** Refuses what the task's files and its last launch would hand on, and gives the checks among that. */
function inheritedChecks(task: Task, call: Call): string[] {
  for (const repo of task.repos) requireOwnRepository(call, repo);
  assertOwnLaunch(task, call);
  const { checks } = readContract(task, []);
  const launch = unfinishedLaunch(task);
  if (!launch || launch.ending) return checks;
  const { plan } = launch;
  if (plan.sandbox_mode === 'danger-full-access')
    throw new TaskgateError('forbidden', `Task ${task.id} was started with full access. Ask the user to continue it.`);
  assertTrusted(task.root, plan.settings, `the unfinished launch of task ${task.id}`);
  return [...checks, ...plan.added_checks, ...plan.required_checks];
}

/** Unfinished work goes on where its record says that it lies. */
function assertOwnLaunch(task: Task, call: Call): void {
  const plan = unfinishedLaunch(task)?.plan;
  if (!plan) return;
  assertPlainWords(Object.values(plan.models));
  const origin = plan.isolation?.origin;
  const isOwn = (repository: Repository): boolean =>
    isDeepStrictEqual(requireOwnRepository(call, repository.worktree), repository);
  const isInPlace = origin
    ? isOwn(origin) && isDeepStrictEqual(plan.repositories, [checkoutFor(task, origin)])
    : plan.repositories.every(isOwn);
  if (!isInPlace) {
    const message = `The last launch of task ${task.id} names a repository that is not its own. Ask the user to continue it.`;
    throw new TaskgateError('forbidden', message);
  }
}

function startedInCheckouts(root: string): Task[] {
  return allRows({ root })
    .filter(({ status, problem }) => isOpen(status) && !problem)
    .map(({ slug }) => locate(root, slug))
    .filter((location) => readLaunch(location)?.plan.isolation)
    .map(readTask);
}

/** These become arguments of a program, which must not read them as options. */
function assertPlainWords(values: unknown[]): void {
  const option = strings(values).find((value) => /^\s*-/.test(value));
  if (option) throw closed(`"${oneLine(option, 60)}"`);
}
