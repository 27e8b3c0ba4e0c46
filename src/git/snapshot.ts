import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import { commitTree, contentTree, type TreeOptions } from './content-tree.ts';
import { git, tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { pathOnDisk, pathText, readStatus, type Status } from './status.ts';

/** A repository's fingerprint: HEAD, the index, and the content of tracked and unignored untracked files. */
export const Snapshot = z.object({
  head: z.nullable(z.string()),
  head_tree: z.nullable(z.string()),
  /** No part of the fingerprint. Missing where the snapshot is of a commit. */
  branch: z.optional(z.string()),
  /** A digest of how the index differs from HEAD; null if it does not. */
  staged: z.nullable(z.string()),
  /** The git tree of the files on disk. Approvals and checks are bound to this alone. */
  tree: z.string(),
  /** No tracked file differs from HEAD. */
  committed: z.boolean(),
  /** While this stays the same, so does the snapshot. Null where `git status` cannot vouch for that. */
  stamp: z.nullable(z.string()),
  /** A commit stands in for a state that was never stored, and may have had uncommitted work on top. */
  assumed: z.optional(z.boolean()),
});
export type Snapshot = z.output<typeof Snapshot>;

/** With a `known` snapshot that still holds, this costs one `git status`. */
export function takeSnapshot(
  repository: Repository,
  options: TreeOptions & { known?: Snapshot | undefined },
): Snapshot {
  const status = withoutExcluded(readStatus(repository), options);
  // Stamped before the content is read, so that a write in between makes the stamp stale and not the tree.
  const stamp = stampOf(repository, status);
  if (options.known?.stamp === stamp) return options.known;
  const { tree, headTree, statusSeesAll } = contentTree(repository, status, options);
  return {
    head: status.head,
    head_tree: headTree,
    branch: status.branch,
    staged: status.staged.length > 0 ? digest(JSON.stringify(status.staged)) : null,
    tree,
    committed: status.staged.length === 0 && status.modified.length === 0,
    stamp: statusSeesAll ? stamp : null,
  };
}

/** What a clean checkout of a commit would measure. */
export function snapshotOfCommit(repository: Repository, ref: string, excludes: TreeOptions['excludes']): Snapshot {
  const { ok, stdout } = tryGit(repository, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]);
  if (!ok)
    throw new TaskgateError('validation_error', `"${ref}" is no commit in ${repository.worktree}. See \`git log\`.`);
  const head = stdout.trim();
  const head_tree = git(repository, ['rev-parse', `${head}^{tree}`]).trim();
  return { head, head_tree, staged: null, tree: commitTree(repository, head, excludes), committed: true, stamp: null };
}

export function fingerprintOf({ head, staged, tree }: Snapshot): string {
  return digest(`${head} ${staged} ${tree}`);
}

/** Whether nothing written since `base` is left: on disk, in the index or at HEAD. A revert commit counts. */
export function isBackAt(base: Snapshot, now: Snapshot): boolean {
  const indexIsBack = now.staged === base.staged || now.staged === null;
  return now.tree === base.tree && indexIsBack && (now.head_tree === base.head_tree || now.committed);
}

function withoutExcluded(status: Status, { excludes }: TreeOptions): Status {
  const counts = (path: string): boolean => !excludes(pathText(path));
  return {
    ...status,
    staged: status.staged.filter(({ path }) => counts(path)),
    modified: status.modified.filter(counts),
    deleted: status.deleted.filter(counts),
    untracked: status.untracked.filter(counts),
  };
}

/** The change time is the one that no program can set. */
function stampOf(repository: Repository, status: Status): string {
  const dirty = [...status.modified, ...status.untracked].map((path) => pathOnDisk(repository, path));
  const signatures = [join(repository.git_dir, 'index'), ...dirty].map((path) => {
    const stats = unlessMissing(() => lstatSync(path, { bigint: true }));
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`;
  });
  return digest(JSON.stringify([status, signatures]));
}
