import { releaseCompleted } from '../../admission/release.ts';
import { holdOf } from '../../admission/scope.ts';
import { failingGates } from '../../completion/gates.ts';
import { type Receipt, writeReceipt } from '../../completion/receipt.ts';
import { randomId } from '../../core/ids.ts';
import { timestamp } from '../../core/time.ts';
import type { Work } from '../decide/observe.ts';
import type { Ending, Launch } from '../records/launch.ts';
import type { Owner } from '../watch/owner.ts';
import { unshieldSettings } from './settings-shield.ts';

/** The moment of completion. The caller has found no failing gate, or has a person's override. */
export function issueReceipt(work: Work, { plan, bases }: Launch, override?: { by: string; reason: string }): Receipt {
  const { pair, decision, assurance_strategy, admission_id } = work.binding ?? plan.binding;
  const approval = work.review.required && work.review.satisfied ? work.rounds.at(-1) : undefined;
  const receipt: Receipt = {
    schema_version: 1,
    receipt_id: randomId(),
    completed_at: timestamp(),
    task: work.task.id,
    subject: work.subject,
    repositories: plan.repositories.map((repository, index) => ({
      repository: repository.worktree,
      base: bases[index]?.tree ?? '',
      tree: work.subject.trees[index] ?? '',
      head: work.snapshots[index]?.head ?? null,
      held: !!holdOf(repository, work.task),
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
    override: override ? { ...override, failing_gates: failingGates(work) } : null,
    admission_id,
    last_run_id: work.runs.at(-1)?.run_id ?? null,
  };
  writeReceipt(work.task, receipt);
  return receipt;
}

/** Carries a receipt into the ledgers. It may be repeated. */
export async function honourReceipt({ task, launch }: Owner, receipt: Receipt): Promise<Ending> {
  for (const repository of launch.plan.repositories) {
    await unshieldSettings(task, repository);
    await releaseCompleted(repository, task, receipt);
  }
  return { status: 'completed', detail: null, message: describeGrounds(receipt) };
}

export function describeGrounds({ override, reviewer, assurance }: Receipt): string {
  if (override) return `Completed by override: ${override.by} accepted it (${override.reason}).`;
  return reviewer
    ? `Approved by ${reviewer.runner} in round ${reviewer.round}.`
    : `Completed with no review (${assurance}).`;
}
