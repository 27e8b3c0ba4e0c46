/** A line as common as an import can be written twice by chance. This much text cannot. */
const BEYOND_CHANCE = 80;

export type Change = { before: string; after: string };

/**
 * Whether a file that was edited further still carries an agent's change: half of it, or more than chance explains.
 * Lines that an approval covers do not count. Removed lines count only where the agent added none, since whoever
 * replaces a line in another way removes it too.
 */
export function carries(pushed: Change, written: Change, approved: Change[]): boolean {
  const direction = added(written).size > 0 ? added : removed;
  const [lines, inPush, cleared] = [[...direction(written)], direction(pushed), approved.map(direction)];
  const unapproved = lines.filter((line) => !cleared.some((set) => set.has(line)));
  const carried = lengthOf(unapproved.filter((line) => inPush.has(line)));
  return carried > 0 && carried >= Math.min(lengthOf(lines) / 2, BEYOND_CHANCE);
}

function added({ before, after }: Change): Set<string> {
  const old = new Set(linesOf(before));
  return new Set(linesOf(after).filter((line) => !old.has(line)));
}

function removed({ before, after }: Change): Set<string> {
  return added({ before: after, after: before });
}

/** Without their spacing, quotes and punctuation, so that a formatter changes nothing. */
function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(/[\s"';,]/g, ''))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

function lengthOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}
