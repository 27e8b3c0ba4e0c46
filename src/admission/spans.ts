import * as z from 'zod/mini';
import { fingerprintOf, Snapshot } from '../git/snapshot.ts';
import { Holder } from './holder.ts';

/** What a repository held before and after runs that nobody else wrote between. */
const Span = z.object({ base: Snapshot, last: Snapshot });
export type Span = z.output<typeof Span>;

/** A task's work in one repository. The review is of all from `base` to `last`; the revert is only of its spans. */
export const Trail = z.object({
  /** What the author was given. */
  base: Snapshot,
  /** What its last run left. */
  last: Snapshot,
  /** Where its runs took up again after someone else last changed the repository, and their spans until then. */
  resumed: z.optional(z.object({ at: Snapshot, after: z.array(Span) })),
});
export type Trail = z.output<typeof Trail>;

/** The ledger's record of a hold that has ended. */
export const Release = z.lazy(() => z.extend(Trail, { reason: z.string(), task: Holder }));
export type Release = z.output<typeof Release>;

/** Those in which something changed, oldest first. */
export function spansOf({ base, last, resumed }: Trail): Span[] {
  const latest = { base: resumed?.at ?? base, last };
  return [...(resumed?.after ?? []), ...(differ(latest.base, last) ? [latest] : [])];
}

/** The trail for a run that is given `now`. Whatever has changed since the last run is not the task's doing. */
export function resumeAt(trail: Trail, now: Snapshot): Trail {
  const { base, last, resumed } = trail;
  return differ(last, now) ? { base, last: now, resumed: { at: now, after: spansOf(trail) } } : { base, last, resumed };
}

function differ(a: Snapshot, b: Snapshot): boolean {
  return fingerprintOf(a) !== fingerprintOf(b) || a.branch !== b.branch;
}
