import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { blocked, type Ending } from '../../runs/records/launch.ts';
import { runFiles } from '../../runs/records/paths.ts';
import { finalise } from '../../runs/steps/finalise.ts';
import { startRun } from '../../runs/steps/start.ts';
import { look } from '../../runs/watch/drive.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { readTail } from '../../store/read.ts';
import { trace } from '../../tasks/trace.ts';
import { snapshotAt, tipOf } from '../git.ts';
import { isCheckoutCurrent, keptTip, pinBase } from './branch.ts';
import { createCheckout, moveCheckout } from './create.ts';
import { copyIncluded } from './include.ts';

const LOST = 'Your earlier checkout is gone, with the work in it. This is a fresh one: do the task again.';

/**
 * Brings the task's checkout to where its work stands. That is the branch's tip for new work, and the task's own
 * branch if the checkout was reclaimed or a person has committed there.
 */
export async function ensureCheckout(owner: Owner): Promise<void> {
  const { task, launch } = owner;
  const { isolation, repositories } = launch.plan;
  const [checkout] = repositories;
  if (!checkout || !isolation) throw new Error('The launch is not isolated.');
  const { origin, branch } = isolation;
  const { checked_out, kept, merging } = launch.landing ?? {};

  if (isCheckoutCurrent(launch)) {
    removeStaleLocks(checkout);
    if (!merging) return;
    await moveCheckout(checkout, origin, merging.candidate);
    return owner.amend({ landing: { merging: undefined } });
  }
  const saved = keptTip(origin, launch.landing);
  const tip = tipOf(origin, branch);
  const start = (saved ?? tip).head;
  const fork = saved && snapshotAt(origin, forkPoint(origin, saved.head, tip.head, launch.bases[0]?.head));
  const base = fork ?? tip;
  const isWorkLost = !saved && (checked_out || kept);
  if (checked_out) await owner.amend({ landing: { checked_out: false } });
  pinBase(task, origin, base.head);
  await createCheckout(task, checkout, origin, branch, start);
  const included = await copyIncluded(task.root, checkout, origin);
  await owner.amend({
    bases: [base],
    landing: {
      checked_out: true,
      set_up: false,
      merging: undefined,
      included,
      ...(isWorkLost && { objection: { tree: tip.tree, reason: LOST, conflicts: [] } }),
      kept: saved && kept && { ...kept, tips: [saved.head], theirs: kept.theirs || !kept.tips.includes(saved.head) },
    },
  });
  trace(task, `Checked out ${saved ? kept?.branch : branch} at ${start.slice(0, 12)} in ${checkout.worktree}.`);
}

/** Runs `setup` if the checkout needs it. Its failure is no author's to mend, so it blocks. */
export async function ensureSetUp(owner: Owner): Promise<Ending | undefined> {
  const { task, launch } = owner;
  const command = launch.plan.settings.setup;
  if (!command || launch.landing?.set_up || owner.interruption()) return undefined;
  await finalise(owner, await startRun({ kind: 'check', command, setup: true }, look(owner), launch));
  const { outcome, run_id = '' } = readJournal(task).runs.at(-1) ?? {};
  if (outcome?.kind !== 'checked') return undefined;
  if (outcome.passed) return void (await owner.amend({ landing: { set_up: true } }));
  const output = readTail(runFiles(task, run_id).stdout, 1500).text.trim();
  return blocked('setup_failed', `\`${command}\` ${outcome.note} in the task's checkout.${output && `\n${output}`}`);
}

/** The recorded base, unless a person has since merged or rebased the task's branch onto something newer. */
function forkPoint(origin: Repository, saved: string, tip: string, recorded: string | null | undefined): string {
  return git(origin, [
    'merge-base',
    saved,
    tip,
    ...(recorded && snapshotAt(origin, recorded) ? [recorded] : []),
  ]).trim();
}

/** Left by a git that was killed with its agent. Nothing else runs here while the task is owned. */
function removeStaleLocks({ git_dir }: Repository): void {
  for (const dir of [git_dir, join(git_dir, 'refs/heads'), join(git_dir, 'refs/taskgate')]) {
    for (const name of unlessMissing(() => readdirSync(dir)) ?? [])
      if (name.endsWith('.lock')) rmSync(join(dir, name), { force: true });
  }
}
