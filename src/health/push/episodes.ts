import * as z from 'zod/mini';
import { keyOf } from '../../admission/holder.ts';
import { Hold, ledgerPath } from '../../admission/ledger.ts';
import type { Span } from '../../admission/spans.ts';
import { parse } from '../../core/schema.ts';
import type { Repository } from '../../git/repository.ts';
import { readLedger } from '../read-ledger.ts';

/** One hold, from its claim to its end. */
export type Episode = {
  /** As it was last recorded. */
  hold: Hold;
  /** Each state that a run left the repository in, with the one from which nobody else had written. */
  states: Span[];
  /** `approved` is the tree that a reviewer approved or a person accepted; `reviewed` are the changes they saw. */
  end?: { id: string; at: string; approved: string | undefined; reviewed: { base: string; tree: string }[] };
};

const LedgerRecord = z.object({
  id: z.string(),
  at: z.string(),
  record: z.string(),
  holds: z.array(Hold),
  receipt: z.catch(
    z.optional(z.object({ repositories: z.array(z.object({ base: z.string(), tree: z.string() })) })),
    undefined,
  ),
});

/** Oldest first. */
export function readEpisodes(repository: Repository): Episode[] {
  const episodes: Episode[] = [];
  const open = new Map<string, Episode>();
  for (const link of readLedger(repository)) {
    const { id, at, record, holds, receipt } = parse(LedgerRecord, link, ledgerPath(repository), 'invalid_file');
    const held = new Map(holds.map((hold) => [keyOf(hold.holder), hold]));
    for (const [key, episode] of open) {
      if (held.has(key)) continue;
      const { base, last } = episode.hold;
      const tree = receipt?.repositories.find((entry) => entry.base === base.tree)?.tree ?? last.tree;
      const approved = record === 'completion_accepted' ? tree : undefined;
      const reviewed = approved ? [{ base: base.tree, tree }, ...(receipt?.repositories ?? [])] : [];
      episode.end = { id, at, approved, reviewed };
      open.delete(key);
    }
    for (const [key, hold] of held) {
      const episode = open.get(key) ?? { hold, states: [] };
      if (!open.has(key)) episodes.push(episode);
      open.set(key, episode);
      episode.hold = hold;
      episode.states.push({ base: hold.resumed?.at ?? hold.base, last: hold.last });
    }
  }
  return episodes;
}
