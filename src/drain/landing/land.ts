import type { Work } from '../../runs/decide/observe.ts';
import { blocked, type Ending } from '../../runs/records/launch.ts';
import { honourReceipt, issueReceipt } from '../../runs/steps/complete.ts';
import { look } from '../../runs/watch/drive.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { unmetBlockers } from '../../tasks/graph.ts';
import { describeBlockers, lookupOnDisk } from '../../tasks/ready.ts';
import { keepOnBranch } from '../checkout/branch.ts';
import { copyCommit, isAncestor, tipOf } from '../git.ts';
import { OBSTRUCTED } from '../halts.ts';
import { placesOf } from '../places.ts';
import { checkAccepted, overrideOf, owedChecks } from './accepted.ts';
import { advanceBranch } from './advance.ts';
import { auditSeam } from './audit.ts';
import { landingCommit } from './commit.ts';
import { mergeOnto } from './merge.ts';
import type { LandingQueue } from './turn.ts';

/**
 * One step towards the branch, for work whose gates all pass. With no ending, the task's loop looks again: it checks
 * what was merged, or goes back to the author, and comes here once more if all is well.
 */
export async function landStep(owner: Owner, work: Work, queue: LandingQueue): Promise<Ending | undefined> {
  const { launch } = owner;
  const { origin, checkout, branch, base, land, permit } = placesOf(launch);
  const override = overrideOf(work, launch);
  if (land === 'manual' && permit !== work.reviewed.trees[0] && !override) {
    await keepOnBranch(owner);
    const kept = owner.launch.landing?.kept;
    const where = kept ? `on the branch ${kept.branch}` : 'with nothing changed';
    return blocked('awaiting_landing', `It is approved, and waits ${where} for a person to land or reject it.`);
  }
  // An edge may have been added since the task started.
  const blockers = unmetBlockers(work.task, lookupOnDisk(work.task.root));
  if (blockers.length > 0)
    return blocked('awaiting_landing', `${OBSTRUCTED} ${describeBlockers(work.task.id, blockers)}`);
  const hadTurn = queue.isHeldBy(owner);
  const turn = await queue.take(owner);
  if (typeof turn === 'string') return blocked('awaiting_landing', `${OBSTRUCTED} ${turn}`);
  // The task may have been edited or cancelled while it queued.
  if (!turn || (!hadTurn && hasChanged(work, look(owner)))) return undefined;

  const tip = tipOf(origin, branch);
  if (tip.head !== base.head) return void (await mergeOnto(owner, work, tip));
  if (owedChecks(work, launch).length > 0) return checkAccepted(owner, work);
  const { carried, audit } = launch.landing ?? {};
  const needsAudit =
    work.reviewed !== work.subject && !!carried?.shared.length && !audit && work.review.required && !override;
  if (needsAudit) return void (await auditSeam(owner, work, carried));

  const commit = landingCommit(work, launch);
  await copyCommit(checkout, origin, commit);
  await owner.amend({ landing: { commit } });
  if (owner.interruption()) return undefined;
  const advance = await advanceBranch(origin, branch, tip.head, commit);
  if (advance.kind === 'obstructed') return blocked('awaiting_landing', `${OBSTRUCTED} ${advance.reason}`);
  return advance.kind === 'landed' ? recordLanded(owner, work, commit) : undefined;
}

/** The branch is the truth. If it has the commit, the task landed, whatever a crash left unrecorded. */
export async function finishIfLanded(owner: Owner): Promise<Ending | undefined> {
  const commit = owner.launch.landing?.commit;
  if (!commit) return undefined;
  const { origin, branch } = placesOf(owner.launch);
  return isAncestor(origin, commit, `refs/heads/${branch}`) ? recordLanded(owner, look(owner), commit) : undefined;
}

function hasChanged(before: Work, now: Work): boolean {
  return (
    before.progressKey !== now.progressKey ||
    before.task.status !== now.task.status ||
    `${before.task.blocked_by}` !== `${now.task.blocked_by}`
  );
}

function recordLanded(owner: Owner, work: Work, commit: string): Promise<Ending> {
  const { launch } = owner;
  const [tree = ''] = work.subject.trees;
  const [reviewed_tree = ''] = work.reviewed.trees;
  const audit = (tree !== reviewed_tree && launch.landing?.audit) || null;
  const landed = { branch: placesOf(launch).branch, commit, tree, reviewed_tree, audit };
  return honourReceipt(owner, issueReceipt(work, launch, { landed, override: overrideOf(work, launch) }));
}
