import { pathText } from '../../git/status.ts';

/** How one path changed. The ids are of blobs, and all zeros where there is no file. */
export type Entry = { path: string; from: string[]; to: string; mode: string };

export const isZero = (id: string): boolean => /^0+$/.test(id);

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
      const name = fields[++index] ?? '';
      const path = /[\x80-\xff]/.test(name) ? pathText(name) : name;
      groups.at(-1)?.entries.push({ path, from: ids.slice(0, -1), to: ids.at(-1) ?? '', mode });
    } else if (field.trim()) groups.push({ heading: pathText(field).trimStart(), entries: [] });
  }
  return groups;
}
