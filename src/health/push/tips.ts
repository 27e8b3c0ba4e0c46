import type { Repository } from '../../git/repository.ts';
import type { Problem } from '../finding.ts';
import { allowance } from '../leaks/allowances.ts';
import type { Marker } from '../leaks/markers.ts';
import { findLeaks, leakProblems, masked } from '../leaks/scan.ts';
import { readObjects } from './objects.ts';
import type { Update } from './refs.ts';

/** The commit that each pushed ref leads to, and what is wrong with the ref's name or the tags on the way. */
export async function readTips(
  repository: Repository,
  updates: Update[],
  markers: Marker[],
): Promise<{ tips: string[]; problems: Problem[] }> {
  const [tips, problems] = [new Set<string>(), [] as Problem[]];
  let unpeeled = new Map<string, string>();
  for (const { local_id, remote_ref } of updates) {
    const leaks = await findLeaks(remote_ref, '', markers);
    const name = masked(remote_ref, leaks);
    problems.push(...leakProblems(leaks, () => `The name ${name}`));
    // Git lets a branch hold nothing but a commit.
    if (remote_ref.startsWith('refs/heads/')) tips.add(local_id);
    else unpeeled.set(local_id, name);
  }
  while (unpeeled.size > 0) {
    const names = unpeeled;
    unpeeled = new Map();
    for (const { id, type, text = '' } of readObjects(repository, [...names.keys()])) {
      const name = names.get(id) ?? id;
      if (type === 'commit') tips.add(id);
      else if (type === 'tag') {
        problems.push(...leakProblems(await findLeaks(text, '', markers), () => `The message of ${name}`));
        unpeeled.set(/^object (\w+)/.exec(text)?.[1] ?? '', name);
      } else {
        const message = `${name} leads to a ${type}, and only commits are scanned. Tag a commit.`;
        problems.push({ kind: 'unscanned', message, allow: allowance('object', id) });
      }
    }
  }
  return { tips: [...tips], problems };
}
