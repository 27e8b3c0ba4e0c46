import { type Frontmatter, writeFrontmatter } from './frontmatter.ts';

export type Stamp = { write: string | null; sum: string; intact: boolean };

/**
 * The `stamp` key names the write that produced task.md, and holds a checksum of the rest of the file. The name says
 * which history record took effect; a wrong checksum shows a hand edit.
 */
export function stamped(frontmatter: Omit<Frontmatter, 'firstLine'>, values: object): { text: string; write: string } {
  const write = Math.random().toString(36).slice(2, 10);
  // The stamp is removed and added afresh, so that it is the last key and its line is in one known form.
  const bare = writeFrontmatter(frontmatter, { ...values, stamp: undefined });
  const end = bare.length - frontmatter.body.length - '---\n'.length;
  return { text: `${bare.slice(0, end)}stamp: "${write}-${checksum(bare)}"\n${bare.slice(end)}`, write };
}

export function readStamp(text: string): Stamp {
  const [line = '', write = null, written] = /^stamp: ["']?(\w+)-(\w+)["']?[ \t]*\n/m.exec(text) ?? [];
  const sum = checksum(text.replace(line, ''));
  return { write, sum, intact: sum === written };
}

/** FNV-1a. It guards against accidents only, and loading node:crypto would cost more than the rest of an edit. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}
