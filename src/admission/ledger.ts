import { join } from 'node:path';
import * as z from 'zod/mini';
import { parse } from '../core/schema.ts';
import { timestamp } from '../core/time.ts';
import type { Repository } from '../git/repository.ts';
import { ProcessIdentity } from '../process/identity.ts';
import { ProcessTree } from '../process/tree.ts';
import { extendChain, type Link, lastLink } from '../store/chain.ts';
import { Fingerprint } from '../task-agent/fingerprint.ts';
import { Holder } from './holder.ts';
import { Trail } from './spans.ts';

/** One task's exclusive right to write the repository. */
export const Hold = z.lazy(() =>
  z.object({
    holder: Holder,
    /** Relative to the common git directory, so that the hold survives a move. */
    worktree: z.string(),
    /** Likewise. A linked worktree keeps this one when it is moved by itself. */
    git_dir: z.optional(z.string()),
    since: z.string(),
    ...Trail.shape,
    /** The runs that changed something. */
    run_ids: z.array(z.string()),
    /** Commits that its runs left on other branches, where no reviewer sees them. */
    aside: z.optional(z.array(z.string())),
    /** The watcher, while there is one. */
    claimant: z.nullable(ProcessIdentity),
    /** The author is outside the engine, and may be writing for as long as its claim on the task lasts. */
    leased: z.optional(z.boolean()),
    /** It is only to land reviewed work, so it ends with its claimant. */
    landing: z.optional(z.boolean()),
    /** What task-agent's author was given, of which `base` has only the commit. */
    inherited_from: z.optional(Fingerprint),
    /** The run that may be writing now. */
    scope: z.nullable(
      z.object({ run_id: z.string(), processes: z.nullable(ProcessTree), reflog_mark: z.optional(z.number()) }),
    ),
  }),
);
export type Hold = z.output<typeof Hold>;

const State = z.object({ holds: z.array(Hold) });

/** What happened, and every hold that is open after it. So the last record alone gives the state. */
export type LedgerEntry = {
  record: 'adopted' | 'claimed' | 'opened' | 'closed' | 'parked' | 'released' | 'completion_accepted';
  holds: Hold[];
} & Record<string, unknown>;

export function ledgerPath({ common_dir }: Repository): string {
  return join(common_dir, 'taskgate', 'admission.jsonl');
}

export function readHolds(repository: Repository): Hold[] {
  return holdsAfter(repository, lastLink(ledgerPath(repository)));
}

/** Appends what `decide` makes of the open holds. It is asked again if another process appended first. */
export function recordInLedger<Entry extends LedgerEntry>(
  repository: Repository,
  decide: (holds: Hold[]) => Entry | undefined,
): Promise<Entry | undefined> {
  return extendChain(ledgerPath(repository), (last) => {
    const entry = decide(holdsAfter(repository, last));
    return entry && { schema_version: 1, at: timestamp(), ...entry };
  });
}

/** A last record that cannot be understood is an error, never an empty ledger: it may hold the repository. */
function holdsAfter(repository: Repository, last: Link | undefined): Hold[] {
  return last ? parse(State, last, `The last record of ${ledgerPath(repository)}`, 'invalid_file').holds : [];
}
