import { printable } from '../core/text.ts';

export const CRITERIA = 'Acceptance Criteria';

const HEADING = /^ {0,3}(#{1,2})[ \t]+(.*)$/;
const BOLD_OR_LABEL = /^((\*\*|__).*\2:?|\w[\w ]{0,40}:)[ \t]*$/;
const UNDERLINE = /^(={3,}|-{3,})[ \t]*$/;
const BULLET = /^\s*(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]?\](?:\s+|$))?(.*)$/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;

/** Ranks: the six levels of headings, and two below them. */
const SECTION = 2;
const LABEL = 7;
const NO_HEADING = 8;

/** The text under a `##` heading, in any case. Sections with the same heading are joined. */
export function sectionText(body: string, heading: string): string | undefined {
  const lines = body.split('\n');
  const texts = spans(lines, heading).map(({ start, end }) =>
    lines
      .slice(start + 1, end)
      .join('\n')
      .replace(/^\s*\n/, '')
      .trimEnd(),
  );
  return texts.length > 0 ? texts.join('\n') : undefined;
}

/** List items at any indent, without their checkboxes. An indented line continues its item; `none` is no item. */
export function bullets(text: string): string[] {
  // Text pasted from a terminal can have colour codes before its bullets.
  const lines = printable(text).split('\n');
  const fenced = fencedLines(lines);
  const items: string[] = [];
  let open = false;
  for (const [index, line] of lines.entries()) {
    if (fenced[index] || !line.trim()) continue;
    const item = BULLET.exec(line)?.[1];
    if (item !== undefined) items.push(item.trim());
    else if (open && /^\s/.test(line)) items.push(`${items.pop()} ${line.trim()}`);
    open = item !== undefined || (open && /^\s/.test(line));
  }
  return items.map((item) => item.trim()).filter((item) => !isPlaceholder(item));
}

/** Criteria that were written as prose count as one. */
export function criteriaOf(body: string): string[] {
  const text = printable(sectionText(body, CRITERIA) ?? looselyHeaded(body, CRITERIA) ?? '');
  if (text.split('\n').some((line) => BULLET.test(line))) return bullets(text);
  const prose = text
    .replace(/<!--.*?(-->|$)/gs, '')
    .replace(/\s+/g, ' ')
    .trim();
  return isPlaceholder(prose) ? [] : [prose];
}

/** Replaces a section's text, or adds the section at the end. */
export function withSection(body: string, heading: string, text: string): string {
  const lines = body.split('\n');
  const found = spans(lines, heading);
  if (found.length === 0) return `${body.trimEnd()}\n\n## ${heading}\n${text}\n`;
  for (const span of found.toReversed()) {
    lines.splice(span.start, span.end - span.start, ...(span === found[0] ? [`## ${heading}`, text, ''] : []));
  }
  return lines.join('\n');
}

/** Escapes whatever in a user's text would end its section or swallow the next. */
export function asSectionText(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/);
  const fenced = fencedLines(lines);
  const opensSomething = (line: string): boolean => HEADING.test(line) || FENCE.test(line) || /^<{7} /.test(line);
  return lines
    .map((line, index) => (!fenced[index] && opensSomething(line) ? line.replace(/\S/, '\\$&') : line))
    .join('\n');
}

export function asBullets(items: string[]): string {
  return items.map((item) => `- ${singleLine(item)}`).join('\n');
}

export function singleLine(text: string): string {
  return text
    .split(/[\n\r\u2028\u2029]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}

function spans(lines: string[], heading: string): { start: number; end: number }[] {
  const fenced = fencedLines(lines);
  const headings = lines.flatMap((line, start) => {
    const match = fenced[start] ? null : HEADING.exec(line);
    return match ? [{ start, wanted: match[1] === '##' && nameOf(match[2]) === nameOf(heading) }] : [];
  });
  return headings.flatMap(({ start, wanted }, index) =>
    wanted ? [{ start, end: headings[index + 1]?.start ?? lines.length }] : [],
  );
}

/**
 * The text under a heading of another level, a bold line, a label or an underlined line, up to the next of its rank or
 * above. A label with nothing above it only introduces the text.
 */
function looselyHeaded(body: string, heading: string): string | undefined {
  if (!body.toLowerCase().includes(heading.toLowerCase())) return undefined;
  const lines = body.split('\n');
  const fenced = fencedLines(lines);
  const ranks = lines.map((line, index) => (fenced[index] ? NO_HEADING : rankOf(line, lines[index + 1] ?? '')));
  const start = lines.findIndex((line, index) => ranks[index] !== NO_HEADING && nameOf(line) === nameOf(heading));
  const own = ranks[start];
  if (own === undefined) return undefined;
  const first = start + (UNDERLINE.test(lines[start + 1] ?? '') ? 2 : 1);
  const opening = lines.findIndex((line, index) => index >= first && line.trim());
  const endsIt = (rank: number, index: number): boolean =>
    index >= first && rank <= Math.max(own, SECTION) && !(rank === LABEL && index === opening);
  const end = ranks.findIndex(endsIt);
  return lines.slice(first, end < 0 ? undefined : end).join('\n');
}

/** A heading's level. One that `asSectionText` escaped counts too. */
function rankOf(line: string, next: string): number {
  const hashes = /^\\?(#{1,6})[ \t]/.exec(line)?.[1];
  if (hashes) return hashes.length;
  if (BULLET.test(line)) return NO_HEADING;
  if (/^\S/.test(line) && UNDERLINE.test(next)) return next.startsWith('=') ? 1 : 2;
  return BOLD_OR_LABEL.test(line) ? LABEL : NO_HEADING;
}

function nameOf(heading = ''): string {
  return heading
    .replace(/[\s#*:_\\]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** A fence that is never closed is no fence, or one stray line would hide every later gate. */
export function fencedLines(lines: string[]): boolean[] {
  const fenced = lines.map(() => false);
  const unclosed: string[] = [];
  for (let start = 0; start < lines.length; start++) {
    const fence = FENCE.exec(lines[start] as string)?.[1];
    if (!fence || unclosed.some((shorter) => fence.startsWith(shorter))) continue;
    const closes = (line: string): boolean => line.trim().startsWith(fence) && /^(`+|~+)$/.test(line.trim());
    let end = start + 1;
    while (end < lines.length && !closes(lines[end] as string)) end++;
    if (end === lines.length) unclosed.push(fence);
    else {
      fenced.fill(true, start, end + 1);
      start = end;
    }
  }
  return fenced;
}

function isPlaceholder(text: string): boolean {
  return /^(none\.?)?$/i.test(text);
}
