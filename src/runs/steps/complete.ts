import { recordLanding } from '../../admission/landing.ts';
import { releaseCompleted } from '../../admission/release.ts';
import { holdOf } from '../../admission/scope.ts';
import { discarded } from '../../admission/uncommitted.ts';
import { failingGates } from '../../completion/gates.ts';
import { type Landed, type Receipt, writeReceipt } from '../../completion/receipt.ts';
import { randomId } from '../../core/ids.ts';
import { oneLine, shellQuote } from '../../core/text.ts';
import { timestamp } from '../../core/time.ts';
import type { Work } from '../decide/observe.ts';
import type { Ending, Launch } from '../records/launch.ts';
import type { Owner } from '../watch/owner.ts';
import { unshieldSettings } from './settings-shield.ts';

type Grounds = { override?: { by: string; reason: string } | undefined; landed?: Landed };

/** The moment of completion. The caller has found no failing gate, or has a person's override. */
export function issueReceipt(work: Work, { plan, bases }: Launch, { override, landed }: Grounds = {}): Receipt {
  if (plan.isolation && !landed) throw new Error('An isolated task completes only by landing.');
  const { pair, decision, assurance_strategy, admission_id } = work.binding ?? plan.binding;
  const approval = work.review.required && work.review.satisfied ? work.rounds.at(-1) : undefined;
  const receipt: Receipt = {
    schema_version: 1,
    receipt_id: randomId(),
    completed_at: timestamp(),
    task: work.task.id,
    subject: work.reviewed,
    landed,
    repositories: plan.repositories.map((repository, index) => ({
      repository: (plan.isolation?.origin ?? repository).worktree,
      base: bases[index]?.tree ?? '',
      tree: work.subject.trees[index] ?? '',
      head: landed?.commit ?? work.snapshots[index]?.head ?? null,
      held: !!landed || !!holdOf(repository, work.task),
    })),
    checks: work.checks.map(({ command, result }) => ({
      command,
      passed: result?.passed ?? false,
      run_id: result?.run_id ?? null,
    })),
    author: { runner: pair.author_runner, family: pair.author_family },
    reviewer: approval
      ? { runner: approval.review_provider ?? '', family: approval.reviewer_family ?? '', round: approval.round }
      : null,
    assurance: decision === 'exempt' ? 'read_only_lookup' : assurance_strategy,
    rounds: work.rounds.length,
    unconfined: work.runs.some(({ confined }) => !confined),
    override: override ? { by: override.by, reason: override.reason, failing_gates: failingGates(work) } : null,
    admission_id,
    last_run_id: work.runs.at(-1)?.run_id ?? null,
  };
  writeReceipt(work.task, receipt);
  return receipt;
}

/** Carries a receipt into the ledgers. It may be repeated. */
export async function honourReceipt({ task, launch }: Owner, receipt: Receipt): Promise<Ending> {
  const { isolation, repositories } = launch.plan;
  if (isolation) await recordLanding(isolation.origin, task, receipt);
  for (const repository of isolation ? [] : repositories) {
    await unshieldSettings(task, repository);
    await releaseCompleted(repository, task, receipt);
  }
  return {
    status: 'completed',
    detail: null,
    message: describeGrounds(receipt) + describeLanding(receipt) + describeLoss(launch, receipt),
  };
}

function describeGrounds({ override, reviewer, assurance }: Receipt): string {
  if (override) return `Completed by override: ${override.by} accepted it (${override.reason}).`;
  return reviewer
    ? `Approved by ${reviewer.runner} in round ${reviewer.round}.`
    : `Completed with no review (${assurance}).`;
}

function describeLanding({ landed }: Receipt): string {
  return landed ? ` Landed on ${landed.branch} as ${landed.commit.slice(0, 12)}.` : '';
}

function describeLoss({ plan, bases }: Launch, receipt: Receipt): string {
  const losses = plan.repositories.map((repository, index) => {
    const [base, tree] = [bases[index], receipt.repositories[index]?.tree];
    const paths = base && tree && oneLine(discarded(repository, base, tree).join(', '), 400);
    if (!paths) return '';
    const restore = `git -C ${shellQuote(repository.worktree)} restore --source ${base.tree.slice(0, 12)} -- FILE`;
    return `\nYour uncommitted work in ${paths} is gone. For 30 days, \`${restore}\` brings it back.`;
  });
  return losses.join('');
}
