import { lstatSync, readFileSync } from 'node:fs';
import { sha1 } from '@noble/hashes/legacy.js';
import { unlessMissing } from '../core/errors.ts';
import { differencesIfStored } from './diff.ts';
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
    return blobId(unlessMissing(() => readFileSync(file))) === after;
  });
}

function blobId(content: Buffer | undefined): string | undefined {
  return (
    content && Buffer.from(sha1(Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]))).toString('hex')
  );
}
