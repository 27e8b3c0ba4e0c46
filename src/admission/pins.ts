import { tryGit } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { type Holder, keyOf } from './holder.ts';
import { type Hold, readHolds } from './ledger.ts';
import { spansOf } from './spans.ts';

const HELD = 'refs/taskgate/held';
const LEFT = 'refs/taskgate/left';
const KEPT_FOR_MS = 30 * 86_400_000;

/** Uncommitted work is in no commit, and the review and the revert both need it. Refs keep it from `git gc`. */
export function pin(repository: Repository, hold: Hold): void {
  const { base, holder } = hold;
  const spans = spansOf(hold);
  if (spans.length === 0 && base.tree === base.head_tree) return;
  const trees = new Set([base.tree, ...spans.flatMap((span) => [span.base.tree, span.last.tree])]);
  updateRefs(
    repository,
    [...trees].map((tree) => `update ${HELD}/${keyOf(holder)}/${tree} ${tree}`),
  );
}

/**
 * After a hold ends. The pins of `finished` go at once. Those of any other ended hold are kept for a month, because its
 * work may yet be reverted or brought back, and go at the first release after that.
 */
export function tidyPins(repository: Repository, finished?: Holder): void {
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
