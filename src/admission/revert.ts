import { shellQuote } from '../core/text.ts';
import { changesIfStored, nestedChanges } from '../git/diff.ts';
import { ignoredIn } from '../git/ignored.ts';
import { stoppedMidway } from '../git/midway.ts';
import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';
import { DETACHED } from '../git/status.ts';
import { type Span, spansOf, type Trail } from './spans.ts';

/**
 * A shell command that undoes what a task's runs changed, and nothing that was done between them. It is safe to type
 * late: a patch does not apply over later edits, and a branch moves back only from where the task left it.
 */
export function revertCommand(repository: Repository, trail: Trail): string {
  const { base, last } = trail;
  const enter = `cd ${shellQuote(repository.worktree)}`;
  // A patch back to it could take the user's own uncommitted work along.
  if (base.assumed)
    return `${enter} && git status -s && git diff ${short(base.head ?? base.tree)} # then undo it by hand`;
  const spans = spansOf(trail).reverse();
  const headBack = headSteps(last, beforeOwnCommits(last, spans));
  const touchedIndex = spans.some((span) => span.base.staged !== span.last.staged);
  // Left in progress, a later `--abort` would discard the user's uncommitted work.
  const leftRebase = headBack.length > 0 && last.branch === DETACHED && stoppedMidway(repository) === 'rebase';
  return [
    enter,
    ...spans.flatMap((span) => patchSteps(repository, span.base.tree, span.last.tree)),
    ...headBack,
    ...(headBack.length > 0 || touchedIndex ? ['git reset -q'] : []),
    ...(leftRebase ? ['git rebase --quit'] : []),
  ].join(' && ');
}

function patchSteps(repository: Repository, from: string, to: string, git = 'git'): string[] {
  const changes = changesIfStored(repository, from, to);
  // A file that was ignored at first, a `.env` say, looks new once it is unignored, and may have been there all along.
  const added = changes.flatMap(({ status, path }) => (status === 'A' ? path : []));
  const nested = nestedChanges(repository, from, to).filter(({ isNew }) => !isNew);
  const spared = [...ignoredIn(repository, from, added), ...nested.map(({ path }) => path)];
  const pathspecs = spared.map((path) => shellQuote(`:(exclude,literal)${path}`));
  const patch = [git, 'diff-tree -p --binary', short(to), short(from), ...pathspecs].join(' ');
  return [
    // The user's `apply.whitespace` would otherwise refuse, or alter, the very lines that are being put back.
    ...(spared.length < changes.length ? [`${patch} | ${git} apply --whitespace=nowarn`] : []),
    ...nested.flatMap((inner) =>
      patchSteps(inner.repository, inner.from, inner.to, `${git} -C ${shellQuote(inner.path)}`),
    ),
  ];
}

/** As far back as HEAD can go without passing a commit that someone made between two runs. */
function beforeOwnCommits(last: Snapshot, newestFirst: Span[]): Snapshot {
  let reached = last;
  for (const span of newestFirst) {
    if (span.last.head !== reached.head || span.last.branch !== reached.branch) break;
    reached = span.base;
  }
  return reached;
}

function headSteps({ head, branch }: Snapshot, target: Snapshot): string[] {
  // The branch that a run switched to may be the user's, so it stays as it is.
  if (target.branch && target.branch !== branch) {
    return target.branch === DETACHED
      ? [`git update-ref --no-deref HEAD ${short(target.head ?? '')}`]
      : [`git symbolic-ref HEAD ${shellQuote(`refs/heads/${target.branch}`)}`];
  }
  if (!head || head === target.head) return [];
  const ref = branch && branch !== DETACHED ? shellQuote(`refs/heads/${branch}`) : '--no-deref HEAD';
  return [`git update-ref ${target.head ? `${ref} ${short(target.head)}` : `-d ${ref}`} ${short(head)}`];
}

function short(id: string): string {
  return id.slice(0, 12);
}
