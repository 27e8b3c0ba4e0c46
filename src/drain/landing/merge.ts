import { TASK_TRAILER } from '../../completion/receipt.ts';
import { TaskgateError } from '../../core/errors.ts';
import { changesBetween } from '../../git/diff.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { pathText } from '../../git/status.ts';
import type { Work } from '../../runs/decide/observe.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { trace } from '../../tasks/trace.ts';
import { pinBase } from '../checkout/branch.ts';
import { moveCheckout } from '../checkout/create.ts';
import { makeCommit, tryGitAside } from '../git.ts';
import { placesOf } from '../places.ts';

/** Files whose change usually means that what `setup` installed is out of date. */
const DEPENDENCIES =
  /(^|\/)(package\.json|[^/]*[.-]lock(b|\.[a-z]+)?|go\.(mod|sum)|requirements[^/]*\.txt|pyproject\.toml|Cargo\.toml|Gemfile|pom\.xml|[^/]*\.gradle(\.kts)?|composer\.json)$/;

/**
 * Replays the approved change on the branch's new tip, in the task's own checkout, and makes that tip its base. The
 * task's ordinary loop then checks the result, or hands a conflict to the author.
 */
export async function mergeOnto(owner: Owner, work: Work, tip: Snapshot & { head: string }): Promise<void> {
  const { task, launch } = owner;
  const { checkout, origin, branch, base } = placesOf(launch);
  const [tree = ''] = work.subject.trees;
  const [reviewed_tree = ''] = work.reviewed.trees;
  const candidate = makeCommit(checkout, { tree, parent: base.head, message: `Task ${task.id}: ${task.title}` });
  await owner.amend({ landing: { merging: { candidate } } });

  git(checkout, ['reset', '-q', '--no-refresh', candidate]);
  await moveCheckout(checkout, origin, tip.head);
  // A cherry-pick names its base. A merge would bring back commits that the user has since dropped from the branch.
  const picked = await tryGitAside(checkout, ['-c', 'rerere.enabled=false', 'cherry-pick', '--no-commit', candidate]);
  const unmerged = unmergedPaths(checkout);
  const conflicts = unmerged.map(pathText);
  if (!picked.ok && conflicts.length === 0) {
    await moveCheckout(checkout, origin, candidate);
    throw new TaskgateError('git_failed', `The work could not be merged with ${branch}: ${picked.stderr.trim()}`);
  }
  if (conflicts.length > 0)
    git(checkout, ['update-index', '--add', '--remove', '-z', '--stdin'], {
      input: Buffer.from(`${unmerged.join('\0')}\0`, 'latin1'),
    });
  const merged = git(checkout, ['write-tree']).trim();

  const theirs = changesBetween(checkout, base.head, tip.head).map(({ path }) => path);
  const earlier = work.reviewed === work.subject ? undefined : launch.landing?.carried;
  const shared = [
    ...new Set([...(earlier?.shared ?? []), ...sharedWithTasks(checkout, base.head, tip.head, tree, theirs)]),
  ];
  const reason =
    `Your approved work was merged with what has landed on ${branch} since, and conflicts with it in ${conflicts.join(', ')}. ` +
    'The checkout now holds both, with conflict markers. Resolve them so that both changes do what they were meant to. ' +
    `Where a file cannot hold markers, as a binary one cannot, your own version is in commit ${candidate}.`;
  await owner.amend({
    bases: [tip],
    landing: {
      merging: undefined,
      audit: undefined,
      set_up: launch.landing?.set_up && !theirs.some((path) => DEPENDENCIES.test(path)),
      carried:
        conflicts.length > 0 ? undefined : { reviewed_tree, tree: merged, shared, since: earlier?.since ?? base.head },
      objection: conflicts.length > 0 ? { tree: merged, reason, conflicts } : undefined,
    },
  });
  pinBase(task, origin, tip.head);
  trace(
    task,
    `Merged with ${branch} at ${tip.head.slice(0, 12)}${conflicts.length > 0 ? `, with conflicts in ${conflicts.join(', ')}` : ''}.`,
  );
}

/** As git's bytes, one to a character. */
function unmergedPaths(checkout: Repository): string[] {
  const entries = git(checkout, ['ls-files', '--unmerged', '-z'], { encoding: 'latin1' }).split('\0').filter(Boolean);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

/** The files that this task changed and that other tasks, landed since its base, changed too. */
function sharedWithTasks(checkout: Repository, base: string, tip: string, tree: string, theirs: string[]): string[] {
  const changed = new Set(theirs);
  const both = changesBetween(checkout, base, tree).flatMap(({ path }) => (changed.has(path) ? path : []));
  if (both.length === 0) return [];
  const log = [
    'log',
    '-z',
    '--format=',
    '--name-only',
    '--no-renames',
    '--no-show-signature',
    `--grep=^${TASK_TRAILER}: `,
    `${base}..${tip}`,
    '--',
  ];
  const byTasks = new Set(git(checkout, log).split('\0'));
  return both.filter((path) => byTasks.has(path));
}
