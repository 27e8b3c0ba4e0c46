import type { ForeignTask } from '../foreign.ts';
import { nested, type Section, splitSections, takeSections } from '../markdown.ts';

type Comments = NonNullable<ForeignTask['comments']>;

const HEADINGS = {
  'SECTION:DESCRIPTION': 'Description',
  AC: 'Acceptance Criteria',
  DOD: 'Definition of Done',
  'SECTION:PLAN': 'Implementation Plan',
  'SECTION:NOTES': 'Implementation Notes',
  COMMENTS: 'Comments',
  'SECTION:FINAL_SUMMARY': 'Final Summary',
};

/** Newer files wrap each section in markers, inside which a heading ends nothing. Older ones have only headings. */
export function readBody(
  body: string,
): Pick<ForeignTask, 'summary' | 'criteria' | 'sections'> & { comments: Comments } {
  let unmarked = body;
  for (const [marker, heading] of Object.entries(HEADINGS)) {
    const [before = '', ...marked] = unmarked.split(new RegExp(`^<!-- ${marker}:BEGIN -->[ \t]*$`, 'm'));
    const opened = marked.map((part) => {
      const [inside = '', ...after] = part.split(`<!-- ${marker}:END -->`);
      return `## ${heading}\n${after.length > 0 ? nested(inside) : inside}\n${after.join('')}`;
    });
    unmarked = [before, ...opened].join('');
  }
  const [summary, others] = takeSections(splitSections(unmarked).map(unnumbered), /^(description|)$/i);
  const [criteria, rest] = takeSections(others, /^acceptance criteria\b/i);
  const [written, sections] = takeSections(rest, /^comments$/i);
  const { comments, loose } = readComments(written);
  return {
    summary,
    criteria,
    comments,
    sections: [...sections, ['Comments', loose]],
  };
}

/** The `#1` in a checklist is for Backlog.md's own commands, and here it would read as task 1. */
function unnumbered([heading, text]: Section): Section {
  const isChecklist = /^(acceptance criteria|definition of done)\b/i.test(heading);
  return [heading, isChecklist ? text?.replace(/^([ \t]*[-*] \[[ xX]\]) #\d+ /gm, '$1 ') : text];
}

/** Each comment is its `author:` and `created:` lines, then its text between two `---` lines. */
function readComments(section: string): { comments: Comments; loose: string } {
  const parts = section.split(/^---[ \t]*$/m);
  const comments: Comments = [];
  const loose: string[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const [head = '', text] = [parts[index], parts[index + 1]?.trim()];
    const field = (name: string): string | undefined => new RegExp(`^${name}: *(.+)`, 'm').exec(head)?.[1]?.trim();
    if (text) comments.push({ author: field('author'), at: field('created'), text });
    loose.push(text ? head.replace(/^(author|created):.*/gm, '') : head);
  }
  return { comments, loose: loose.join('\n').trim() };
}
