import { resolve } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import { randomId } from '../../core/ids.ts';
import { tipOf } from '../../drain/git.ts';
import { DRAIN_COMMAND, type Job } from '../../drain/job.ts';
import { currentBranch } from '../../drain/landing/worktrees.ts';
import type { Repository } from '../../git/repository.ts';
import { detach, type Supervisor } from '../../runs/launch/detach.ts';
import { readSettings } from '../../workspace/settings.ts';
import type { Context } from '../operation.ts';

type Wishes = Pick<Job, 'root' | 'origin' | 'command'> & Partial<Omit<Job, 'branch'>> & { branch?: string | undefined };

export function makeJob(wishes: Wishes, { actor }: Context): Job {
  const { root, origin } = wishes;
  const branch = wishes.branch ?? branchOut(origin);
  tipOf(origin, branch);
  const defaults = {
    bounds: {},
    scope: { labels: [] },
    concurrency: 1,
    watch: false,
    budget: {},
    push: false,
    request: {},
  };
  return { ...defaults, ...wishes, id: randomId().slice(0, 8), actor, branch, settings: readSettings({ root }) };
}

/** Only what each task's launch takes from the command line. */
export function requestOf(input: Job['request'], cwd: string): Job['request'] {
  const { runner, reviewer_runner, model, reviewer_model, checks, sandbox_mode, memory_limit } = input;
  if (sandbox_mode === 'read-only')
    throw new TaskgateError('validation_error', 'A read-only author has nothing to land. Use plain `taskgate run`.');
  const assurance_config = input.assurance_config && resolve(cwd, input.assurance_config);
  return { runner, reviewer_runner, model, reviewer_model, checks, sandbox_mode, memory_limit, assurance_config };
}

export function startDrain(job: Job, { env }: Context): Promise<Supervisor> {
  const remedy = `continue with \`${job.command}\``;
  const supervisor = detach({ command: DRAIN_COMMAND, name: 'drain', cwd: job.root, env, remedy });
  return supervisor.assign((boundary) => ({ job, boundary }));
}

export function branchOut(origin: Repository): string {
  const branch = currentBranch(origin);
  if (branch) return branch;
  throw new TaskgateError(
    'validation_error',
    `${origin.worktree} is on no branch, so there is nowhere to land. Switch to one, or name it with --branch.`,
  );
}
