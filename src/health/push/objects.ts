import { execFile, spawnSync } from 'node:child_process';
import { hasCode, TaskgateError } from '../../core/errors.ts';
import { git, withoutRepositoryVariables } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { textOf } from '../leaks/scan.ts';

export const MAX_OBJECT_MIB = 100;
const BATCH_BYTES = 32 * 1024 * 1024;
/** Fewer are read in the time that it takes to start a second git. */
const WORTH_SHARING = 400;

export type GitObject = { id: string; type: string; size: number };

type Objects = Generator<GitObject & { text?: string }>;

/** Gives each object with its text, a batch at a time so that memory stays flat. One past the limit has no text. */
export function readObjects(repository: Repository, ids: string[]): Objects {
  // Most pushes fit in one batch, and asking for the sizes first would add half to their time.
  const all = catFile(repository, ids, BATCH_BYTES);
  return all ? objectsIn(all, repository) : inBatches(repository, ids);
}

/** The same, in halves that two gits read at once. Loose objects are slow to read: git opens each three times. */
export async function readInShares(repository: Repository, ids: string[]): Promise<Objects[]> {
  if (ids.length < WORTH_SHARING) return [readObjects(repository, ids)];
  const read = (share: string[]): Promise<Objects> =>
    new Promise((resolve) => {
      const options = { env: withoutRepositoryVariables(process.env), maxBuffer: BATCH_BYTES / 2 };
      execFile('git', catFileArguments(repository), { ...options, encoding: 'buffer' }, (error, stdout) =>
        resolve(error ? inBatches(repository, share) : objectsIn(stdout, repository)),
      )
        .stdin?.on('error', () => {})
        .end(asLines(share));
    });
  return Promise.all([ids.slice(0, ids.length / 2), ids.slice(ids.length / 2)].map(read));
}

function* inBatches(repository: Repository, ids: string[]): Objects {
  let [batch, bytes] = [[] as string[], 0];
  for (const [index, object] of describeObjects(repository, ids).entries()) {
    if (object && object.size > MAX_OBJECT_MIB * 1024 * 1024) yield object;
    else {
      batch.push(ids[index] ?? '');
      bytes += object?.size ?? 0;
    }
    if (bytes < BATCH_BYTES && index < ids.length - 1) continue;
    yield* objectsIn(catFile(repository, batch, Number.POSITIVE_INFINITY) as Buffer, repository);
    [batch, bytes] = [[], 0];
  }
}

/** The texts of blobs, by id. No file, and one past the limit, read as empty. */
export function readTexts(repository: Repository, ids: string[]): (id: string) => string {
  const present = describeObjects(repository, [...new Set(ids)]).flatMap((object) => object?.id ?? []);
  const texts = new Map([...readObjects(repository, present)].map(({ id, text }) => [id, text]));
  return (id) => texts.get(id) ?? '';
}

/** In the order asked for; undefined for what the repository lacks. */
export function describeObjects(repository: Repository, names: string[]): (GitObject | undefined)[] {
  if (names.length === 0) return [];
  const lines = git(repository, ['cat-file', '--batch-check', '--buffer'], { input: asLines(names) }).split('\n');
  return names.map((_, index) => {
    const [id = '', type = '', size] = lines[index]?.split(' ') ?? [];
    return size === undefined ? undefined : { id, type, size: Number(size) };
  });
}

export function asLines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

/** Undefined if there is more than `maxBuffer`. The other git calls give text, and all of it. */
function catFile(repository: Repository, ids: string[], maxBuffer: number): Buffer | undefined {
  if (ids.length === 0) return Buffer.alloc(0);
  const [args, env] = [catFileArguments(repository), withoutRepositoryVariables(process.env)];
  const { status, stdout, stderr, error } = spawnSync('git', args, { input: asLines(ids), env, maxBuffer });
  if (stdout?.length > maxBuffer || hasCode(error, 'ENOBUFS')) return undefined;
  if (status === 0) return stdout;
  throw new TaskgateError('git_failed', `git could not read ${repository.git_dir}: ${stderr ?? error?.message}`.trim());
}

function catFileArguments({ git_dir }: Repository): string[] {
  return ['--no-replace-objects', '--git-dir', git_dir, 'cat-file', '--batch', '--buffer'];
}

function* objectsIn(output: Buffer, { worktree }: Repository): Objects {
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf(10, at) + 1;
    const [id = '', type = '', length] = output.toString('latin1', at, start).split(' ');
    if (!length) throw new TaskgateError('git_failed', `${worktree} lacks the object ${id}. Run \`git fsck\`.`);
    const size = Number(length);
    at = start + size + 1;
    yield { id, type, size, text: textOf(output.subarray(start, at - 1)) };
  }
}
