import { lstatSync, readFileSync } from 'node:fs';
import { sha1 } from '@noble/hashes/legacy.js';
import { unlessMissing } from '../core/errors.ts';
import { differencesIfStored } from './diff.ts';
import { tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { pathOnDisk } from './status.ts';

const MAX_WITNESSES = 20;
const MAX_WITNESS_BYTES = 64 * 1024;

/**
 * True if one file proves that a change between two trees is still on disk, which spares a look at all the others.
 * False proves nothing.
 */
export function hasWitness(repository: Repository, from: string, to: string): boolean {
  const witnesses = differencesIfStored(repository, from, to).slice(0, MAX_WITNESSES);
  return witnesses.some(({ status, path, ids: [before, after] }) => {
    const file = pathOnDisk(repository, path);
    const stats = unlessMissing(() => lstatSync(file, { throwIfNoEntry: false }));
    if (status === 'D' || !stats) return status === 'D' && !stats;
    if (before === after || !stats.isFile() || stats.size > MAX_WITNESS_BYTES) return false;
    if (blobId(unlessMissing(() => readFileSync(file))) !== after) return false;
    // A revert leaves a file that was ignored at first, and that then is no part of the tree.
    return status !== 'A' || isVisibleToGit(repository, path);
  });
}

/** Neither ignored nor behind a symbolic link. For such a path, git prints three empty fields in place of a rule. */
function isVisibleToGit(repository: Repository, path: string): boolean {
  const args = ['check-ignore', '--no-index', '--verbose', '--non-matching', '-z', '--stdin'];
  return tryGit(repository, args, { input: Buffer.from(`./${path}\0`, 'latin1') }).stdout.startsWith('\0\0\0');
}

function blobId(content: Buffer | undefined): string | undefined {
  return (
    content && Buffer.from(sha1(Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]))).toString('hex')
  );
}
