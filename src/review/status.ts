import * as z from 'zod/mini';
import { authorWorkAfter } from '../task-agent/approval.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { type Binding, needsReviewer, sameFamily } from './binding.ts';
import { isApproval, type Round } from './rounds.ts';
import { leftUnjudged, type Scrutiny } from './scrutiny.ts';
import { differenceBetween, type Subject } from './subject.ts';

export const ReviewStatus = z.looseObject({
  schema_version: z.literal(1),
  required: z.boolean(),
  satisfied: z.boolean(),
  rounds: z.number(),
  reason: z.string(),
});
export type ReviewStatus = z.output<typeof ReviewStatus>;

export type ReviewFacts = {
  binding: Binding | undefined;
  rounds: Round[];
  subject: Subject;
  asked?: Scrutiny | undefined;
  /** The task, if all its authors were task-agent's. Only then can an approval that names no tree count. */
  byOldRule?: TaskLocation | undefined;
};

/** Whether the bound reviewer's last word is an approval of exactly this subject. */
export function reviewStatus(facts: ReviewFacts): ReviewStatus {
  const { binding, rounds, byOldRule } = facts;
  const status = { schema_version: 1 as const, required: false, satisfied: true, rounds: rounds.length };
  if (!binding) return { ...status, reason: 'No author has worked on this task, so no reviewer is bound.' };
  const { author_family, reviewer_runner, reviewer_family } = binding.pair;
  const { assurance_strategy, evaluated_at: admitted_at } = binding;
  const bound = { ...status, reviewer_runner, reviewer_family, author_family, admitted_at, assurance_strategy };
  if (!needsReviewer(binding)) {
    return {
      ...bound,
      reason: `No review is needed: ${binding.decision === 'exempt' ? 'a read-only lookup' : assurance_strategy}.`,
    };
  }
  const last = rounds.at(-1);
  const laterWork =
    byOldRule && last && !last.subject && isApproval(last) ? authorWorkAfter(byOldRule, last.recorded_at) : undefined;
  const objection = last
    ? objectionTo(last, binding, laterWork ? { ...facts, byOldRule: undefined } : facts)
    : `${reviewer_runner} has not reviewed the work yet.`;
  return {
    ...bound,
    required: true,
    satisfied: !objection,
    reason: objection ?? `${reviewer_runner} approved it in round ${last?.round}.`,
    action: 'Run `taskgate review` on this task.',
    author_work_after_approval: laterWork,
    last_round: last && {
      round: last.round,
      decision: last.decision,
      reviewer_family: last.reviewer_family,
      recorded_at: last.recorded_at,
    },
  };
}

function objectionTo(round: Round, { pair }: Binding, { subject, asked, byOldRule }: ReviewFacts): string | undefined {
  if (!isApproval(round)) return `Round ${round.round} asked for rework.`;
  if (!sameFamily(round.reviewer_family, pair.reviewer_family)) {
    return `Round ${round.round} was not by the bound reviewer, ${pair.reviewer_runner}.`;
  }
  const unjudged = leftUnjudged(asked, round.scrutiny);
  if (unjudged) return `Round ${round.round} did not judge ${unjudged}.`;
  if (!round.subject) return byOldRule ? undefined : `An author has worked since round ${round.round} approved it.`;
  const changed = differenceBetween(round.subject, subject);
  return changed && `The ${changed} changed after round ${round.round} approved it.`;
}
