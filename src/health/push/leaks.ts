import type { Repository } from '../../git/repository.ts';
import type { Problem } from '../finding.ts';
import { allowance } from '../leaks/allowances.ts';
import type { Marker } from '../leaks/markers.ts';
import { isSensitive, localArtifact, sensitiveFile } from '../leaks/names.ts';
import { findLeaks, isClean, type Leak, leakProblems, masked } from '../leaks/scan.ts';
import { type Commit, short } from './commits.ts';
import { type Entry, isZero } from './entries.ts';
import { MAX_OBJECT_MIB, readInShares, readTexts } from './objects.ts';

const SUBMODULE = '160000';

type Version = Pick<Entry, 'path' | 'from'> & { commit: string };

/** Reads each commit's message, and the name and content of every version of a file that it brings. */
export async function leaksIn(
  repository: Repository,
  commits: Commit[],
  { markers, artifacts }: { markers: Marker[]; artifacts: Set<string> },
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const names = new Map<string, string>();
  const versions = new Map<string, Version[]>();
  for (const { id, text, entries } of commits) {
    const place = ({ line }: Leak): string => `The ${line === 1 ? 'author' : 'message'} of commit ${short(id)}`;
    if (!isClean(text, markers)) problems.push(...leakProblems(await findLeaks(text, '', markers), place));
    for (const { path, from, to, mode } of entries) {
      if (isZero(to)) continue;
      if (mode !== SUBMODULE) {
        if (!versions.has(to)) versions.set(to, []);
        versions.get(to)?.push({ path, from, commit: id });
      }
      if (names.has(path)) continue;
      names.set(path, path);
      if (isClean(path, markers) && !isSensitive(path) && !artifacts.has(path)) continue;
      const leaks = await findLeaks(path, '', markers);
      names.set(path, masked(path, leaks));
      const file = `${names.get(path)} in commit ${short(id)}`;
      if (from.every(isZero)) problems.push(...leakProblems(leaks, () => `The name of ${file}`));
      problems.push(...sensitiveFile(path, file), ...(artifacts.has(path) ? [localArtifact(file)] : []));
    }
  }

  for (const share of await readInShares(repository, [...versions.keys()])) {
    for (const { id, text } of share) {
      if (text !== undefined && isClean(text, markers)) continue;
      for (const version of versions.get(id) ?? []) {
        const [name, commit] = [masked(names.get(version.path) ?? '', []), short(version.commit)];
        if (text === undefined) problems.push(tooLarge(`${name} in commit ${commit}`, id));
        const leaks = onlyNew(repository, version, await findLeaks(text ?? '', version.path, markers));
        problems.push(...leakProblems(leaks, ({ line }) => `${name}:${line} in commit ${commit}`));
      }
    }
  }
  return problems;
}

/** What the file held before is either published already, or reported at the commit that brought it. */
function onlyNew(repository: Repository, { from }: Version, leaks: Leak[]): Leak[] {
  if (leaks.length === 0 || from.every(isZero)) return leaks;
  const earlier = from.map(readTexts(repository, from));
  return leaks.filter(({ lines }) => !earlier.some((text) => text.includes(lines)));
}

function tooLarge(place: string, id: string): Problem {
  const message = `${place} is over the ${MAX_OBJECT_MIB} MiB that can be scanned. Take it out of git.`;
  return { kind: 'unscanned', message, allow: allowance('large', id) };
}
