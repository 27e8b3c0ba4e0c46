import { existsSync } from 'node:fs';
import { changesIfStored, hasObject } from '../git/diff.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';
import { readChain } from '../store/chain.ts';
import type { Task } from '../tasks/task.ts';
import { isHolder } from './holder.ts';
import { ledgerPath } from './ledger.ts';
import { Release, resumeAt, spansOf, type Trail } from './spans.ts';

/** The latest of the task's ended holds that had work in it, unless that completed. It reads the whole ledger. */
export function leftBehindBy(task: Task, repository: Repository): Release | undefined {
  const release = readChain(ledgerPath(repository))
    .flatMap((link) => (link.reason ? (Release.safeParse(link).data ?? []) : []))
    .findLast(
      (other) => isHolder(task, other.task, repository) && (other.reason === 'completed' || spansOf(other).length > 0),
    );
  return release?.reason === 'completed' ? undefined : release;
}

/** A task that lost its hold, by a cancellation or a `git stash` say, is reviewed on all its work if that is here again. */
export function resumedTrail(
  task: Task,
  repository: Repository,
  now: Snapshot,
  launchBase: Snapshot | undefined,
  isUnrecorded: boolean,
): Trail | undefined {
  // The ledger missed the work or was deleted, so only the task's last launch tells where it began.
  if (launchBase && (isUnrecorded || !existsSync(ledgerPath(repository))) && hasObject(repository, launchBase.tree))
    return { base: { ...launchBase, assumed: true }, last: now };
  const left = leftBehindBy(task, repository);
  if (!left || !hasObject(repository, left.base.tree)) return undefined;
  const changed = (from: Snapshot, to: Snapshot): string[] =>
    changesIfStored(repository, from.tree, to.tree).map(({ path }) => path);
  const written = new Set(spansOf(left).flatMap(({ base, last }) => changed(base, last)));
  const isHere = changed(left.base, now).some((path) => written.has(path));
  return isHere ? resumeAt(left, now) : undefined;
}
