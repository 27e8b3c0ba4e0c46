import { join } from 'node:path';
import * as z from 'zod/mini';
import { trailersFor } from '../../completion/receipt.ts';
import { oneLine } from '../../core/text.ts';
import type { Work } from '../../runs/decide/observe.ts';
import type { Launch } from '../../runs/records/launch.ts';
import { readJsonIfValid } from '../../store/read.ts';
import { sectionText } from '../../tasks/sections.ts';
import { STATE_DIR } from '../../workspace/own-files.ts';
import { makeCommit } from '../git.ts';
import { placesOf } from '../places.ts';
import { overrideOf } from './accepted.ts';

/**
 * The task as one commit on its base. The author's own commits stay behind: only the final tree was reviewed, and an
 * earlier one may hold anything.
 */
export function landingCommit(work: Work, launch: Launch): string {
  const { task, subject, reviewed, review, rounds } = work;
  const { checkout, base } = placesOf(launch);
  const summary = sectionText(task.body, 'Summary')?.trim();
  const reviewer = review.required && review.satisfied ? (rounds.at(-1)?.review_provider ?? undefined) : undefined;
  const override = overrideOf(work, launch);
  const trailers = trailersFor(task.id, reviewed.trees[0] ?? '', reviewer);
  if (override) trailers.push(`Taskgate-Override: ${oneLine(`${override.by}: ${override.reason}`)}`);
  // Indented, a line of the user's cannot pass for a trailer or for the end of the message.
  const body = summary && summary !== task.title && summary.slice(0, 4000).replace(/^(?=Taskgate-|---)/gim, ' ');
  const message = `${[oneLine(task.title), body, trailers.join('\n')].filter(Boolean).join('\n\n')}\n`;
  const known = readJsonIfValid(join(task.root, STATE_DIR, 'authors.json'), z.record(z.string(), z.string())) ?? {};
  const creator = task.creator ?? '';
  return makeCommit(checkout, {
    tree: subject.trees[0] ?? '',
    parent: base.head,
    message,
    author: Object.hasOwn(known, creator) ? known[creator] : creator,
  });
}
