import { printable } from '../core/text.ts';
import { asSectionText } from '../tasks/sections.ts';

export type Section = [heading: string, text: string | undefined];

/** Splits at each `##` heading outside a code block. Text before the first has the heading ''. */
export function splitSections(body: string): Section[] {
  const escaped = asSectionText(body).split('\n');
  const sections: [string, string[]][] = [['', []]];
  for (const [index, line] of body.trim().split('\n').entries()) {
    const heading = line === escaped[index] ? undefined : /^ {0,3}##[ \t]+(.*)/.exec(line)?.[1];
    if (heading === undefined) sections.at(-1)?.[1].push(line);
    else sections.push([heading.trim(), []]);
  }
  return sections.map(([heading, lines]) => [heading, lines.join('\n').trim()]);
}

/** The text under every heading that matches, and the sections that are left. */
export function takeSections(sections: Section[], heading: RegExp): [text: string, rest: Section[]] {
  const taken = sections.flatMap(([name, text]) => (heading.test(name) && text ? [text] : []));
  return [taken.join('\n\n'), sections.filter(([name]) => !heading.test(name))];
}

/** Text that stays inside one section. Its own headings move down, so that none is read as a gate. */
export function nested(text: string): string {
  return asSectionText(cleaned(text)).replace(/^( {0,3})\\#{1,2}(?=[ \t])/gm, '$1###');
}

/** Pasted terminal output brings colour codes, and one NUL would make git and grep take task.md for binary. */
export function cleaned(text: string): string {
  return printable(text.replace(/\r\n?/g, '\n'));
}
