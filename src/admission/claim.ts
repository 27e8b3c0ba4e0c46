import { relative } from 'node:path';
import { timestamp } from '../core/time.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';
import { liveness, type ProcessIdentity } from '../process/identity.ts';
import type { Task } from '../tasks/task.ts';
import { measure } from '../workspace/measure.ts';
import { blockerFrom, refusal } from './blockers.ts';
import { holderOf, isHolder } from './holder.ts';
import { type Hold, type LedgerEntry, recordInLedger } from './ledger.ts';
import { pin, tidyPins } from './pins.ts';
import { park, releaseEntry } from './release.ts';
import type { Trail } from './spans.ts';
import { standingOf } from './standing.ts';

export type Claim = {
  task: Task;
  claimant: ProcessIdentity;
  /** A run of this task that the claimant is taking over, and whose processes therefore do not block it. */
  adopting?: string | undefined;
  leased?: boolean;
  /** The tip to land on. The user's uncommitted work has no part in a landing, and is not measured. */
  landingOn?: Snapshot;
  /** The task's unreviewed work, if it has some there and no hold. */
  earlierWork?(repository: Repository, now: Snapshot): Trail | undefined;
};

/**
 * Takes every repository or none, and gives the holds in the same order. Nothing waits, so nothing can deadlock; the
 * fixed order makes one of two rivals win instead of both losing.
 */
export async function claimRepositories(repositories: Repository[], claim: Claim): Promise<Hold[]> {
  const taken = new Map<Repository, Hold>();
  try {
    for (const repository of repositories.toSorted((a, b) => (a.common_dir < b.common_dir ? -1 : 1))) {
      taken.set(repository, await claimOne(repository, claim));
    }
  } catch (error) {
    for (const repository of taken.keys()) await park(repository, claim.task);
    throw error;
  }
  return repositories.flatMap((repository) => taken.get(repository) ?? []);
}

async function claimOne(repository: Repository, claim: Claim): Promise<Hold> {
  for (;;) {
    const entry = await recordInLedger(repository, (holds) => decide(holds, repository, claim));
    tidyPins(repository, entry);
    const hold = entry?.record === 'claimed' && entry.holds[0];
    if (!hold) continue;
    pin(repository, hold);
    return hold;
  }
}

/** Settles one lapsed hold, or refuses, or claims. */
function decide(holds: Hold[], repository: Repository, claim: Claim): LedgerEntry {
  const { task, claimant, adopting } = claim;
  const own = holds.find(({ holder }) => isHolder(task, holder, repository));
  const isAdopted = own?.scope && own.scope.run_id === adopting && (!own.claimant || liveness(own.claimant) === 'dead');
  const judged = holds
    .filter((hold) => !(hold === own && isAdopted))
    .map((hold) => ({ hold, standing: standingOf(hold, repository) }));

  const blockers = judged.flatMap(({ hold, standing }) => blockerFrom(hold, standing, task, repository) ?? []);
  if (blockers.length > 0) throw refusal(blockers);
  for (const { hold, standing } of judged) {
    if (standing.kind === 'lapsed') return releaseEntry(holds, hold, standing.reason);
  }
  const holder = holderOf(task, repository);
  const hold = own ?? newHold(repository, claim);
  // No run of ours recorded what an outside author has written since.
  const last = own?.leased ? measure(task.root, repository, { keep: true, known: own.last }) : hold.last;
  return {
    record: 'claimed',
    task: holder,
    holds: [{ ...hold, ...placeOf(repository), holder, claimant, last, leased: claim.leased }],
  };
}

function newHold(repository: Repository, { task, earlierWork, landingOn }: Claim): Omit<Hold, 'holder' | 'claimant'> {
  const now = landingOn ?? measure(task.root, repository, { keep: true });
  return {
    ...placeOf(repository),
    since: timestamp(),
    ...(earlierWork?.(repository, now) ?? { base: now, last: now }),
    run_ids: [],
    scope: null,
    landing: landingOn && true,
  };
}

function placeOf({ common_dir, worktree, git_dir }: Repository): Pick<Hold, 'worktree' | 'git_dir'> {
  return { worktree: relative(common_dir, worktree), git_dir: relative(common_dir, git_dir) };
}
