import { nestedChanges } from '../git/diff.ts';
import { tryGit } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { type Holder, keyOf } from './holder.ts';
import { type Hold, type LedgerEntry, readHolds } from './ledger.ts';
import { Release, spansOf, type Trail } from './spans.ts';
import { overwritten } from './uncommitted.ts';

const HELD = 'refs/taskgate/held';
const LEFT = 'refs/taskgate/left';
const KEPT_FOR_MS = 30 * 86_400_000;

/** Uncommitted work is in no commit, and the review and the revert both need it. Refs keep it from `git gc`. */
export function pin(repository: Repository, hold: Hold): void {
  for (const [where, trees] of treesNeeded(repository, hold)) {
    updateRefs(
      where,
      [...trees].map((tree) => `update ${HELD}/${keyOf(hold.holder)}/${tree} ${tree}`),
    );
  }
}

/**
 * After an entry that ends a hold. Its pins go at once if nothing can be lost with them. Otherwise they are kept for a
 * month, because its work may yet be reverted or brought back, and go at the first release after that.
 */
export function tidyPins(repository: Repository, entry: LedgerEntry | undefined): void {
  if (!entry?.reason) return;
  const release = Release.parse(entry);
  const { reason, task, base, last } = release;
  const isSettled =
    reason === 'no_change' || (reason === 'completed' && overwritten(repository, base, last.tree).length === 0);
  const nested = treesNeeded(repository, release).flatMap(([where]) => (where === repository ? [] : where));
  for (const where of [repository, ...nested]) tidy(where, isSettled ? task : undefined);
}

/** A submodule's trees are stored in the submodule, so they are pinned there. */
function treesNeeded(repository: Repository, trail: Trail): [Repository, Set<string>][] {
  const { base, last } = trail;
  const spans = spansOf(trail);
  if (spans.length === 0 && base.tree === base.head_tree) return [];
  const changes = spans.map((span) => ({ from: span.base.tree, to: span.last.tree }));
  const own = new Set([base.tree, ...changes.flatMap(({ from, to }) => [from, to])]);
  // A snapshot has a stamp only if there is no repository inside.
  if (base.stamp && last.stamp) return [[repository, own]];
  const inside = (parent: Repository, from: string, to: string): [Repository, Set<string>][] =>
    nestedChanges(parent, from, to).flatMap((inner) => [
      [inner.repository, new Set([inner.from, inner.to])],
      ...inside(inner.repository, inner.from, inner.to),
    ]);
  const sinceCommit = [{ from: base.head_tree ?? base.tree, to: base.tree }, ...changes];
  return [[repository, own], ...sinceCommit.flatMap(({ from, to }) => inside(repository, from, to))];
}

function tidy(repository: Repository, finished: Holder | undefined): void {
  const refs = tryGit(repository, ['for-each-ref', '--format=%(refname)', HELD, LEFT]).stdout.match(/.+/g) ?? [];
  if (refs.length === 0) return;
  const open = new Set(readHolds(repository).map(({ holder }) => keyOf(holder)));
  const today = new Date().toISOString().slice(0, 10);
  const commands = refs.flatMap((ref) => {
    const [key = '', tree] = ref.split('/').slice(3);
    if (ref.startsWith(LEFT)) return Date.now() - Date.parse(key) > KEPT_FOR_MS ? `delete ${ref}` : [];
    if (open.has(key)) return [];
    return finished && key === keyOf(finished)
      ? `delete ${ref}`
      : [`update ${LEFT}/${today}/${tree} ${tree}`, `delete ${ref}`];
  });
  updateRefs(repository, [...new Set(commands)]);
}

function updateRefs(repository: Repository, commands: string[]): void {
  if (commands.length > 0) tryGit(repository, ['update-ref', '--stdin'], { input: `${commands.join('\n')}\n` });
}
