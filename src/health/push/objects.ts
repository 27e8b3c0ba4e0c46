import { TaskgateError } from '../../core/errors.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { pathText } from '../../git/status.ts';
import { textOf } from '../leaks/scan.ts';

export const MAX_OBJECT_MIB = 100;
const BATCH_BYTES = 32 * 1024 * 1024;

export type GitObject = { id: string; type: string; size: number };

/** How one path changed. The ids are of blobs, and all zeros where there is no file. */
export type Entry = { path: string; from: string[]; to: string; mode: string };

export const isZero = (id: string): boolean => /^0+$/.test(id);

/** Gives each object with its text, a batch at a time so that memory stays flat. One past the limit has no text. */
export function* readObjects(repository: Repository, ids: string[]): Generator<GitObject & { text?: string }> {
  let [batch, bytes] = [[] as GitObject[], 0];
  for (const [index, object] of describeObjects(repository, ids).entries()) {
    if (!object)
      throw new TaskgateError('git_failed', `${repository.worktree} lacks the object ${ids[index]}. Run \`git fsck\`.`);
    if (object.size > MAX_OBJECT_MIB * 1024 * 1024) {
      yield object;
      continue;
    }
    batch.push(object);
    bytes += object.size;
    if (bytes < BATCH_BYTES) continue;
    yield* readBatch(repository, batch);
    [batch, bytes] = [[], 0];
  }
  yield* readBatch(repository, batch);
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

/** Reads git's `--raw -z` output, in latin1: each heading, with the entries that follow it. */
export function parseRaw(output: string): { heading: string; entries: Entry[] }[] {
  const groups: ReturnType<typeof parseRaw> = [];
  const fields = output.split('\0');
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? '';
    const [, colons, rest = ''] = /^\n?(:+)(.*)$/.exec(field) ?? [];
    if (colons) {
      const [words, sides] = [rest.split(' '), colons.length + 1];
      const [mode = '', ids] = [words[sides - 1], words.slice(sides, 2 * sides)];
      const path = pathText(fields[++index] ?? '');
      groups.at(-1)?.entries.push({ path, from: ids.slice(0, -1), to: ids.at(-1) ?? '', mode });
    } else if (field.trim()) groups.push({ heading: pathText(field).trimStart(), entries: [] });
  }
  return groups;
}

export function asLines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

function* readBatch(repository: Repository, objects: GitObject[]): Generator<GitObject & { text: string }> {
  if (objects.length === 0) return;
  const input = asLines(objects.map(({ id }) => id));
  const output = Buffer.from(
    git(repository, ['cat-file', '--batch', '--buffer'], { input, encoding: 'latin1' }),
    'latin1',
  );
  let at = 0;
  for (const object of objects) {
    const start = output.indexOf(10, at) + 1;
    at = start + object.size + 1;
    yield { ...object, text: textOf(output.subarray(start, at - 1)) };
  }
}
