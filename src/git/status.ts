import { git } from './git.ts';
import type { Repository } from './repository.ts';

/** Paths are git's bytes, one to a character; `pathText` and `pathOnDisk` turn them into what others need. */
export type Status = {
  head: string | null;
  /** Its short name, or `DETACHED`. */
  branch: string;
  /** How the index differs from HEAD: a path with its staged mode and blob. */
  staged: { path: string; entry: string }[];
  /** Tracked paths whose file differs from the index. */
  modified: string[];
  /** Those of `modified` that are gone. */
  deleted: string[];
  untracked: string[];
};

export const DETACHED = '(detached)';

/** Never enters a submodule, whose git settings an author may have written. */
export function readStatus(repository: Repository, config: string[] = []): Status {
  const flags = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '-uall', '--no-renames'];
  const text = git(repository, [...config, 'status', ...flags, '--ignore-submodules=dirty'], { encoding: 'latin1' });
  const status: Status = { head: null, branch: DETACHED, staged: [], modified: [], deleted: [], untracked: [] };
  for (const line of text.split('\0')) {
    const fields = line.split(' ');
    const [kind, sides = ''] = fields;
    if (line.startsWith('# branch.oid ') && fields[2] !== '(initial)') status.head = fields[2] ?? null;
    if (line.startsWith('# branch.head ')) status.branch = pathText(fields[2] ?? DETACHED);
    if (kind === '?') status.untracked.push(line.slice(2));
    if (kind !== '1' && kind !== 'u') continue;
    const path = fields.slice(kind === '1' ? 8 : 10).join(' ');
    if (sides[0] !== '.') status.staged.push({ path, entry: `${fields[4]} ${fields[7]}` });
    if (sides[1] !== '.') status.modified.push(path);
    if (kind === '1' && sides[1] === 'D') status.deleted.push(path);
  }
  return status;
}

export function pathText(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}

export function pathOnDisk({ worktree }: Repository, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${worktree}/`), Buffer.from(path, 'latin1')]);
}
