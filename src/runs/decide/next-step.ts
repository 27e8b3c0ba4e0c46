import { failingGates, listGates } from '../../completion/gates.ts';
import { type BlockReason, blocked } from '../records/launch.ts';
import { exhaustion } from './budget.ts';
import type { Facts, PastRun, Step } from './facts.ts';
import { afterSetback } from './setbacks.ts';

const MAX_OUTDATED_REVIEWS = 3;

/** The whole policy of a run, as one pure function. Every way of running a task asks it what to do next. */
export function nextStep(facts: Facts): Step {
  if (facts.cancelled) return { kind: 'end', ending: { status: 'cancelled', detail: null, message: 'Cancelled.' } };
  if (facts.stopRequest) return block(facts.stopRequest.detail, facts.stopRequest.message);
  if (facts.overridden) return { kind: 'complete' };
  const setback = afterSetback(facts);
  // What an unanswered question means is for its asker to say: an auditor's failure does not block approved work.
  const isAskers = setback?.kind === 'end' && facts.attempt.at(-1)?.kind === 'question' && facts.goal !== 'consult';
  const step = (isAskers ? undefined : setback) ?? BY_GOAL[facts.goal](facts);
  const spends = step.kind === 'author' || step.kind === 'review' || step.kind === 'wait';
  const exhausted = spends && exhaustion(facts.spent, facts.limits);
  return exhausted ? block('budget_spent', exhausted) : step;
}

const BY_GOAL = {
  run: towardsCompletion,
  author: oneAuthor,
  review: oneReview,
  consult: (): Step => block('interrupted', 'The question was cut short. Ask it again.'),
};

function towardsCompletion(facts: Facts): Step {
  if (facts.needsFreshAuthor || isAuthorOwed(facts)) return { kind: 'author' };
  if (isRejected(facts) || facts.paperwork.length > 0) return backToAuthor(facts);
  const check = pendingCheck(facts);
  if (check) return check === 'failed' ? backToAuthor(facts) : check;
  if (facts.review.satisfied) return { kind: 'complete' };
  const sinceAuthor = facts.attempt.slice(facts.attempt.findLastIndex(({ kind }) => kind === 'author') + 1);
  if (sinceAuthor.filter(gaveVerdict).length < MAX_OUTDATED_REVIEWS) return { kind: 'review' };
  return block('candidate_changed', 'The work keeps changing while it is reviewed. Stop whatever is writing to it.');
}

function oneAuthor(facts: Facts): Step {
  if (!facts.attempt.some(({ outcome }) => outcome.kind === 'authored')) return { kind: 'author' };
  if (isRejected(facts)) return backToAuthor(facts);
  if (facts.review.required) return block('awaiting_review', 'The author has finished.');
  return completeAfterChecks(facts);
}

/** A person asked for this review, so it is not held back by the plan, the evidence or an earlier rejection. */
function oneReview(facts: Facts): Step {
  if (facts.review.satisfied) return completeAfterChecks(facts);
  const verdict = facts.attempt.findLast(gaveVerdict)?.outcome;
  if (verdict?.kind === 'reviewed') {
    return verdict.decision === 'rework'
      ? block('rework_required', 'The reviewer asked for rework.')
      : block('awaiting_review', facts.review.reason);
  }
  const check = pendingCheck(facts);
  return check === 'failed'
    ? block('rework_required', `A check failed:${obstacles(facts)}`)
    : (check ?? { kind: 'review' });
}

function completeAfterChecks(facts: Facts): Step {
  const check = pendingCheck(facts);
  if (check && check !== 'failed') return check;
  if (failingGates(facts).length === 0) return { kind: 'complete' };
  return block(check ? 'rework_required' : 'gates_failed', `It cannot complete yet:${obstacles(facts)}`);
}

/** There is no limit on rounds. What stops the loop is coming back to work that the author was already asked to mend. */
function backToAuthor(facts: Facts): Step {
  const authored = facts.attempt.filter(({ outcome }) => outcome.kind === 'authored');
  if (authored.length > 0 && isRejected(facts) && facts.attempt.at(-1) === authored.at(-1)) {
    return block('no_progress', 'The rework left the work exactly as the reviewer has already rejected it.');
  }
  if (authored.some(({ mending, progress_key }) => mending && progress_key === facts.progressKey)) {
    return block('no_progress', `The author was told of this and did not change it:${obstacles(facts)}`);
  }
  return { kind: 'author' };
}

function isAuthorOwed({ runs }: Facts): boolean {
  const last = runs.findLast((run) => run.kind === 'author' || gaveVerdict(run));
  return !last || (last.kind === 'author' && last.outcome.kind !== 'authored');
}

function isRejected({ runs, progressKey }: Facts): boolean {
  const verdict = runs.findLast((run) => gaveVerdict(run) && run.progress_key === progressKey)?.outcome;
  return verdict?.kind === 'reviewed' && verdict.decision === 'rework';
}

/** A failure from before this attempt is tried again, since a person may have mended its cause outside the tree. */
function pendingCheck({ checks, attempt }: Facts): Step | 'failed' | undefined {
  const pending = checks.find(({ result }) => !result?.passed);
  if (!pending) return undefined;
  const failedNow = attempt.some(({ run_id }) => run_id === pending.result?.run_id);
  return failedNow ? 'failed' : { kind: 'check', command: pending.command };
}

function obstacles(facts: Facts): string {
  const checks = facts.checks.filter(({ result }) => result);
  return listGates(failingGates({ ...facts, checks, review: { ...facts.review, satisfied: !isRejected(facts) } }));
}

function gaveVerdict({ outcome }: PastRun): boolean {
  return outcome.kind === 'reviewed';
}

function block(detail: BlockReason, message: string): Step {
  return { kind: 'end', ending: blocked(detail, message) };
}
