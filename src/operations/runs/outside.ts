import * as z from 'zod/mini';
import { callingAgent } from '../../agents/caller.ts';
import { findAgent } from '../../agents/registry.ts';
import { TaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import type { Repository } from '../../git/repository.ts';
import { snapshotOfCommit } from '../../git/snapshot.ts';
import { needsReviewer } from '../../review/binding.ts';
import { unfinishedBindings } from '../../runs/launch/plan.ts';
import { chooseRepositories } from '../../runs/launch/repositories.ts';
import type { Task } from '../../tasks/task.ts';
import { measure, ownFilesIn } from '../../workspace/measure.ts';
import { filled, task } from '../backlog/inputs.ts';
import { type Context, defineOperation } from '../operation.ts';
import { taskAt } from './find.ts';
import { addedChecks, manner, reviewerChoice, reviewerModel, where } from './inputs.ts';
import { Launched, launchTask, prepareLaunch } from './launching.ts';

export const submit = defineOperation({
  input: z.strictObject({
    task,
    base: optional(filled(), 'the commit that the work began from, if it was not claimed with --repo'),
    family: optional(filled(200), 'who wrote it, such as Claude, Codex or human; the reviewer is of another'),
    ...where,
    ...reviewerChoice,
    reviewer_model: reviewerModel,
    ...addedChecks,
    ...manner,
    detach: optional(z.boolean(), 'return once it is under way'),
  }),
  output: Launched,
  run({ base, family, detach, ...options }, context) {
    const task = taskAt(context, options.task);
    const input = { ...options, follow: !detach };
    const bound = unfinishedBindings(task).at(-1);
    if (bound && base) {
      throw new TaskgateError(
        'validation_error',
        `Task ${task.id} has a recorded baseline, and its review covers all since. Drop --base.`,
      );
    }
    if (bound && !bound.pair.outside_author && !family && needsReviewer(bound))
      return launchTask(task, 'review', input, context);
    const known = family ?? bound?.pair.author_family;
    if (!known || (!bound && !base)) {
      throw new TaskgateError(
        'validation_error',
        `Task ${task.id} was not claimed with --repo, so say where its work began and who wrote it: --base REF --family F.`,
      );
    }
    if (base) assertChangedSince(base, task, chooseRepositories(options.repos ?? [], context.cwd, task, undefined));
    const name = task.claimed_by ?? bound?.pair.author_runner ?? context.actor;
    return launchTask(task, 'review', { ...input, outside: { name, family: known, base } }, context);
  },
});

/** Gives a claimant the write hold, a baseline and a bound reviewer, just as an author of the engine's would have. */
export async function holdForClaimant(
  task: Task,
  claim: { as: string; repos: string[]; family?: string | undefined },
  context: Context,
): Promise<void> {
  const caller = callingAgent(context.env).name;
  const family = claim.family ?? (caller && findAgent(caller, {}).family);
  if (!family)
    throw new TaskgateError(
      'validation_error',
      'Say who will write the code, such as --family Claude or --family human.',
    );
  const plan = prepareLaunch(
    task,
    'review',
    { repos: claim.repos, follow: true, outside: { name: claim.as, family } },
    context,
  );
  await (await import('../../runs/launch/hand-over.ts')).handOver(task, plan);
}

/** The usual slip is `--base HEAD` after committing, which would show the reviewer none of the work. */
function assertChangedSince(base: string, { root }: Task, repositories: Repository[]): void {
  const isChanged = (repository: Repository): boolean =>
    measure(root, repository, { keep: false }).tree !==
    snapshotOfCommit(repository, base, ownFilesIn(root, repository)).tree;
  if (repositories.some(isChanged)) return;
  throw new TaskgateError(
    'validation_error',
    `Nothing has changed since ${base}. Name the commit from before the work with --base.`,
  );
}
