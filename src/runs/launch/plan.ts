import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Contract, isGated, readContract } from '../../completion/contract.ts';
import { readReceipts } from '../../completion/receipt.ts';
import { TaskgateError } from '../../core/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { type Binding, needsReviewer, readBindings } from '../../review/binding.ts';
import { type Author, exemptLookup } from '../../review/pairing.ts';
import type { Scrutiny } from '../../review/scrutiny.ts';
import { wasCompletedAfter } from '../../task-agent/approval.ts';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import { readSettings, type Settings } from '../../workspace/settings.ts';
import type { Isolation } from '../records/isolation.ts';
import { type Goal, ifUnfinished, type Launch, type Plan, type SandboxMode } from '../records/launch.ts';
import { readLaunch } from '../records/runner-file.ts';
import { isConfined } from '../steps/prepare.ts';
import { type Casting, chooseAssurance, chooseAuthor, chooseReviewer } from './casting.ts';
import { chooseRepositories } from './repositories.ts';

/** What was asked for. Anything left out comes from the task's last launch, then from the settings. */
export type LaunchRequest = Casting['flags'] & {
  goal: Goal;
  root: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  actor: string;
  repos?: string[] | undefined;
  checks?: string[] | undefined;
  sandbox_mode?: SandboxMode | undefined;
  model?: string | undefined;
  reviewer_model?: string | undefined;
  /** Null lifts the limit in the settings. */
  memory_limit?: number | null | undefined;
  /** A drain reads the settings once, for all its tasks. */
  settings?: Settings;
  isolated?: { isolation: Isolation; checkout: Repository };
  scrutiny?: Scrutiny;
  /** An author that the engine did not start. */
  outside?: Author & { base?: string | undefined };
};

/** Decides a launch without writing anything. With no task, it is the plan for one that is about to be created. */
export function planLaunch(request: LaunchRequest, task: Task | undefined): Plan {
  const { goal, root, env, checks = [] } = request;
  const settings = request.settings ?? readSettings({ root });
  const contract = task && readContract(task, settings.checks);
  const last = task && unfinishedLaunch(task);
  const bindings = task ? unfinishedBindings(task) : [];
  const casting: Casting = {
    ...{ settings, env, bindings, flags: request },
    contractReviewer: contract?.policy.reviewer_runner ?? undefined,
    earlierSettings: last?.plan.settings,
  };
  if (last?.plan.isolation && !request.isolated) {
    const message = `Task ${task?.id} works in a private checkout. Continue it with \`taskgate run ${task?.id}\`.`;
    throw new TaskgateError('not_launchable', message);
  }
  const repositories = request.isolated
    ? [request.isolated.checkout]
    : chooseRepositories(request.repos ?? [], request.cwd, task, last);
  const sandbox_mode = chooseMode(request, last);

  const cast = (): Pick<Plan, 'binding' | 'runner_resolution' | 'outside_author'> => {
    const assurance = chooseAssurance(casting);
    if (request.outside) {
      const binding = chooseReviewer(casting, request.outside, assurance);
      binding.pair.outside_author = true;
      return { binding, runner_resolution: 'outside_author', outside_author: { base: request.outside.base } };
    }
    if (goal === 'review') {
      assertSameRepositories(repositories.length, last);
      return {
        binding: boundReviewer(task, bindings),
        runner_resolution: 'explicit_flag',
        outside_author: last?.plan.outside_author,
      };
    }
    const { agent, rule } = chooseAuthor(casting, assurance);
    if (goal === 'consult') return { binding: exemptLookup(agent, assurance), runner_resolution: rule };
    const cannotWrite = sandbox_mode === 'read-only' && isConfined(agent, 'author', { sandbox_mode, settings });
    const isLookup =
      cannotWrite && checks.length === 0 && !bindings.some(needsReviewer) && isDeclaredLookup(task, contract);
    return {
      binding: isLookup ? exemptLookup(agent, assurance) : chooseReviewer(casting, agent, assurance),
      runner_resolution: rule,
    };
  };
  const { binding, ...origin } = cast();

  const modelFor = (role: 'author' | 'reviewer', asked: string | undefined): string | undefined => {
    const runner = binding.pair[`${role}_runner`];
    const earlier = last?.plan.binding.pair[`${role}_runner`] === runner ? last?.plan.models[role] : undefined;
    return asked ?? earlier ?? ((runner === 'claude' && env.CLAUDE_CHILD_DEFAULT_MODEL) || undefined);
  };
  // An interrupted launch goes on under the limit that it was given.
  const standingMemory = settings.limits.memory ?? (last?.ending ? undefined : last?.plan.settings.limits.memory);
  const memory = request.memory_limit === undefined ? standingMemory : (request.memory_limit ?? undefined);
  return {
    ...{ goal, repositories, sandbox_mode, binding, ...origin },
    isolation: request.isolated?.isolation,
    actor: request.actor,
    application: last?.plan.application,
    scrutiny: request.scrutiny ? { ...last?.plan.scrutiny, ...request.scrutiny } : last?.plan.scrutiny,
    models: { author: modelFor('author', request.model), reviewer: modelFor('reviewer', request.reviewer_model) },
    added_checks: checks,
    required_checks: [...new Set([...(contract?.checks ?? settings.checks), ...checks])],
    settings: { ...settings, limits: { ...settings.limits, memory } },
  };
}

export function unfinishedLaunch(task: TaskLocation): Launch | undefined {
  return ifUnfinished(readLaunch(task));
}

/** Those made since the task last completed. */
export function unfinishedBindings(task: TaskLocation): Binding[] {
  const bindings = readBindings(task);
  const settled = readReceipts(task).at(-1)?.admission_id;
  if (!settled) return bindings.filter(({ evaluated_at }) => !wasCompletedAfter(task, evaluated_at));
  return bindings.slice(bindings.findIndex(({ admission_id }) => admission_id === settled) + 1);
}

/** Full access is never inherited from a launch that ended: it has to be asked for each time. */
function chooseMode({ sandbox_mode, goal }: LaunchRequest, last: Launch | undefined): SandboxMode {
  const earlier = last?.plan.sandbox_mode;
  if (sandbox_mode === 'read-only' && earlier && earlier !== 'read-only' && goal !== 'review') {
    throw new TaskgateError(
      'validation_error',
      'This task has been started with write access. Drop --sandbox-mode read-only.',
    );
  }
  return sandbox_mode ?? (earlier && !(earlier === 'danger-full-access' && last?.ending) ? earlier : 'workspace-write');
}

function boundReviewer(task: Task | undefined, bindings: Binding[]): Binding {
  const binding = bindings.at(-1);
  if (binding && needsReviewer(binding)) return binding;
  throw new TaskgateError(
    'reviewer_unavailable',
    binding
      ? `Task ${task?.id} was launched with no reviewer. Finish it with \`taskgate run ${task?.id}\`.`
      : `No author has worked on task ${task?.id}, so no reviewer is bound. Start with \`taskgate author ${task?.id}\`.`,
  );
}

function assertSameRepositories(count: number, last: Launch | undefined): void {
  if (!last || count === last.plan.repositories.length) return;
  const theirs = last.plan.repositories.map(({ worktree }) => worktree).join(', ') || 'no repository';
  throw new TaskgateError(
    'validation_error',
    `The author worked in ${theirs}, and a review is of that work. Drop --repo.`,
  );
}

function isDeclaredLookup(task: Task | undefined, contract: Contract | undefined): boolean {
  if (!task || contract?.policy.work_class !== 'read_only_lookup') return false;
  return (
    !isGated(contract) && contract.reviewGates.length === 0 && !existsSync(join(task.dir, 'deliverables/manifest.json'))
  );
}
