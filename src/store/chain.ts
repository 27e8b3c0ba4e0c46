import { randomId } from '../core/ids.ts';
import { appendRecord, parseObjects, readObjects } from './lines.ts';
import { LOST, untilWon } from './race.ts';
import { readTail } from './read.ts';

/**
 * A chain is an append-only JSON Lines file in which each record names the one it follows. Of several that follow the
 * same record, the first in the file counts and the rest lost a race. The kernel orders the appends, so no lock is
 * needed for all readers to agree.
 */
export type Link = { id: string; follows: string | null } & Record<string, unknown>;

const FIRST_WINDOW = 16 * 1024;

/**
 * Appends what `decide` makes of the last record, and returns it once it counts. If another process got in first,
 * `decide` is asked again. It returns undefined to append nothing, or throws to refuse.
 */
export function extendChain<Entry extends object>(
  path: string,
  decide: (last: Link | undefined) => Entry | undefined,
): Promise<(Entry & Link) | undefined> {
  return untilWon(path, () => {
    const last = lastLink(path);
    const entry = decide(last);
    if (!entry) return undefined;
    const link = { ...entry, id: randomId(), follows: last?.id ?? null } as Entry & Link;
    appendRecord(path, link);
    return linksAfter(path, () => link.follows).some(({ id }) => id === link.id) ? link : LOST;
  });
}

/** Costs the same however long the chain is. */
export function lastLink(path: string): Link | undefined {
  // Even a line that lost its race follows a record that counts, so the walk can start there.
  return linksAfter(path, (tail) => tail.at(-1)?.follows).at(-1);
}

export function readChain(path: string): Link[] {
  return walk(readObjects(path).filter(isLink), null);
}

/** Reads backwards until the record named by `anchorOf` is in view, then walks forwards from it. */
function linksAfter(path: string, anchorOf: (tail: Link[]) => string | null | undefined): Link[] {
  for (let window = FIRST_WINDOW; ; window *= 4) {
    const { text, whole } = readTail(path, window);
    const tail = parseObjects(whole ? text : text.slice(text.indexOf('\n') + 1 || text.length)).filter(isLink);
    const anchor = anchorOf(tail) ?? null;
    if (whole || tail.some(({ id }) => id === anchor)) return walk(tail, anchor);
  }
}

function walk(lines: Link[], anchor: string | null): Link[] {
  const links: Link[] = [];
  for (const line of lines) if (line.follows === (links.at(-1)?.id ?? anchor)) links.push(line);
  return links;
}

function isLink(object: Record<string, unknown>): object is Link {
  return typeof object.id === 'string' && (object.follows === null || typeof object.follows === 'string');
}
