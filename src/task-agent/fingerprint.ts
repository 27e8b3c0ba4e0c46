import { createHash } from 'node:crypto';
import { lstatSync, readlinkSync } from 'node:fs';
import * as z from 'zod/mini';
import { unlessMissing } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import { git } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { pathOnDisk, pathText, readStatus } from '../git/status.ts';
import { eachChunk } from '../store/stream.ts';

/** A repository as task-agent measured it. Its early releases left some of the digests out. */
export const Fingerprint = z.looseObject({
  repository: z.string(),
  common_dir: z.string(),
  head: z.string().check(z.regex(/^[0-9a-f]{40,64}$/)),
  tracked_content_digest: z.optional(z.string()),
  index_digest: z.optional(z.string()),
  untracked_entries_digest: z.optional(z.string()),
});
export type Fingerprint = z.output<typeof Fingerprint>;

const COMPARED = ['head', 'tracked_content_digest', 'index_digest', 'untracked_entries_digest'] as const;

export function takeFingerprint(repository: Repository): Fingerprint {
  const { worktree, common_dir } = repository;
  const { head, modified, staged, untracked } = readStatus(repository);
  const listed = (flag: string): string => git(repository, ['ls-files', flag, '-z'], { encoding: 'latin1' });
  const flagged = listed('-v').match(/(?<=^|\0)[Sa-z] [^\0]+/g) ?? [];
  return {
    repository: worktree,
    common_dir,
    head: head ?? '',
    tracked_content_digest: trackedDigest(repository, {
      entries: modified.toSorted().map((path) => trackedEntry(repository, path)),
      staged_paths: staged.map(({ path }) => pathText(path)),
      visibility_flags: flagged.map((line) => ({ path: pathText(line.slice(2)), tag: line[0] })),
    }),
    index_digest: digest(Buffer.from(listed('--stage'), 'latin1')),
    untracked_entries_digest: canonicalDigest({
      entries: untracked.toSorted().map((path) => ({ ...entryOf(repository, path), target: undefined })),
    }),
  };
}

export function isUnchanged(before: Fingerprint, now: Fingerprint): boolean {
  return COMPARED.every((key) => before[key] === undefined || before[key] === now[key]);
}

/** Whether nothing was modified, staged or untracked. */
export function wasClean(fingerprint: Fingerprint, repository: Repository): boolean {
  const nothing = { entries: [], staged_paths: [], visibility_flags: [] };
  return (
    fingerprint.tracked_content_digest === trackedDigest(repository, nothing) &&
    fingerprint.untracked_entries_digest === canonicalDigest({ entries: [] })
  );
}

function trackedDigest({ worktree, git_dir, common_dir }: Repository, changes: object): string {
  return canonicalDigest({ schema_version: 1, repository_identity: { worktree, git_dir, common_dir }, ...changes });
}

/** Of the JSON that Python writes with sorted keys, no spaces and ASCII only. */
export function canonicalDigest(value: object): string {
  const sorted = (_key: string, item: unknown): unknown =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return digest(JSON.stringify(value, sorted).replace(/[^ -~]/g, escaped));
}

type Entry = { path: string; state: string; digest: string; executable: boolean; target?: string };

function trackedEntry(repository: Repository, path: string): Entry {
  const entry = entryOf(repository, path);
  return entry.state === 'missing' ? { ...entry, state: 'deleted', digest: 'deleted' } : entry;
}

function entryOf(repository: Repository, path: string): Entry {
  const file = pathOnDisk(repository, path);
  const stats = unlessMissing(() => lstatSync(file));
  const missing = { path: pathText(path), state: 'missing', digest: digest(''), executable: false };
  if (stats?.isSymbolicLink()) {
    const target = readlinkSync(file);
    return { ...missing, state: 'symlink', digest: digest(target), target };
  }
  if (!stats?.isFile()) return missing;
  const hash = createHash('sha256');
  eachChunk(file.toString(), (chunk) => hash.update(chunk));
  return { ...missing, state: 'present', digest: `sha256:${hash.digest('hex')}`, executable: (stats.mode & 0o111) > 0 };
}
