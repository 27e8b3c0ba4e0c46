import type { Problem } from '../finding.ts';
import { allowance } from './allowances.ts';
import type { Marker } from './markers.ts';
import { findSecrets, type Match, mayHoldSecret } from './secrets.ts';

/** A secret or a marker in some text. `lines` are the whole lines that hold it, and are never to be printed. */
export type Leak = Match & { kind: 'secret' | 'private_marker'; value: string; line: number; lines: string };

export async function findLeaks(text: string, path: string, markers: Marker[]): Promise<Leak[]> {
  const secrets = (await findSecrets(text, path)).map((match) => ({ ...match, kind: 'secret' as const }));
  const marked = markers.flatMap(({ name, find }) =>
    find(text).map(({ index, 0: found }) => {
      return { kind: 'private_marker' as const, rule: name, start: index, end: index + found.length };
    }),
  );
  let [line, from, to] = [0, 0, -1];
  return [...secrets, ...marked]
    .sort((a, b) => a.start - b.start)
    .map((match) => {
      for (; to < match.start; line++) [from, to] = [to + 1, endOfLine(text, to + 1)];
      const lines = text.slice(from, match.end > to ? endOfLine(text, match.end) : to);
      return { ...match, value: text.slice(match.start, match.end), line, lines };
    });
}

/** The quick answer for nearly all text, for a loop over thousands of files. */
export function isClean(text: string, markers: Marker[]): boolean {
  return !mayHoldSecret(text) && markers.every(({ find }) => find(text).length === 0);
}

/** One problem for each secret and each marker, however often it recurs. */
export function leakProblems(leaks: Leak[], place: (leak: Leak) => string): Problem[] {
  const firsts = new Map(leaks.toReversed().map((leak) => [leak.kind === 'secret' ? leak.value : leak.rule, leak]));
  return [...firsts.values()]
    .sort((a, b) => a.start - b.start)
    .map((leak) =>
      leak.kind === 'secret'
        ? {
            kind: leak.kind,
            message: `${place(leak)} holds a secret (${leak.rule}). Take it out.`,
            allow: allowance('secret', leak.value),
          }
        : { kind: leak.kind, message: `${place(leak)} holds the private marker listed at ${leak.rule}. Take it out.` },
    );
}

/** A name as it may be printed, since a name can hold a secret too. */
export function masked(name: string, leaks: Leak[]): string {
  return leaks.reduce((text, { value }) => text.replaceAll(value, '***'), name).replaceAll('\n', '\\n');
}

/** Windows tools save UTF-16, in which no rule would match. */
export function textOf(bytes: Buffer): string {
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}
