import { relative } from 'node:path';
import { changesBetween } from '../../git/diff.ts';
import type { Launch } from '../../runs/records/launch.ts';
import { ownFilesIn, placeIn } from '../../workspace/measure.ts';
import { unreachableSubmodules } from '../checkout/submodules.ts';
import { placesOf } from '../places.ts';

/** Once landed, one of these would be a new task, a new project or the user's word to every agent. */
const MAKES_OWN = /^(tasks\/(\d+-[^/]*\/task|USER_PREFERENCES)|data\/projects\/[^/]+\/project)\.md$/;

/** Why a tree can never land, in words for its author. Undefined if it can. */
export function objectionTo(tree: string, root: string, launch: Launch): string | undefined {
  const { checkout, origin, base } = placesOf(launch);
  if (tree === base.tree) return undefined;
  const changed = changesBetween(checkout, base.tree, tree).map(({ path }) => path);
  const place = placeIn(root, origin);
  const isOwn = ownFilesIn(root, origin);
  const wouldBeOwn = (path: string): boolean => place !== undefined && MAKES_OWN.test(relative(place, path));

  const own = changed.filter((path) => isOwn(path) || wouldBeOwn(path));
  if (own.length > 0)
    return `The work changes Taskgate's own files: ${own.join(', ')}. Put them back as they are in ${base.head}.`;
  const secret = changed.filter((path) => launch.landing?.included?.includes(path));
  if (secret.length > 0) {
    return `These were copied in for you to use and must never be committed: ${secret.join(', ')}. Keep them ignored, and take them out with \`git rm --cached\`.`;
  }
  const nested = unreachableSubmodules(checkout, origin, base.tree, tree);
  if (nested.length === 0) return undefined;
  return `The work changes ${nested.join(', ')}, a repository of its own, to something that the user's copy does not have. That cannot land from here: put it back, and propose the change as a follow-up.`;
}
