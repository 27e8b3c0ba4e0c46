import { TaskgateError } from '../../core/errors.ts';
import rules from './rules.md';
import { appended, type Edit, editedFile, placeOf, type Step, starterFile } from './step.ts';

export const RULES_BEGIN = '<!-- begin taskgate: `taskgate init` rewrites this block -->';
const RULES_END = '<!-- end taskgate -->';
export const CURSOR_RULE = '.cursor/rules/taskgate.mdc';

const CURSOR_POINTER = `---
description: The rules of this project, which are kept in AGENTS.md
alwaysApply: true
---

@AGENTS.md
`;

/** The rules are written once, in AGENTS.md, which Codex reads. The other two files point there. */
export function ruleSteps(root: string): Step[] {
  return [
    editedFile(root, 'AGENTS.md', withRules),
    editedFile(root, 'CLAUDE.md', (text, withLineEnds) => {
      const isImported = /(^|\s)@(\.\/)?AGENTS\.md(\s|$)/.test(outsideCode(text));
      if (isImported || placeOf(root, 'CLAUDE.md') === placeOf(root, 'AGENTS.md')) return text;
      return appended('@AGENTS.md\n')(text, withLineEnds);
    }),
    starterFile(root, CURSOR_RULE, CURSOR_POINTER),
  ];
}

/** Claude Code follows no import in a code block, a code span or a comment. */
export function outsideCode(markdown: string): string {
  return markdown.replace(/^```.*?^```|`[^`\n]*`|<!--.*?-->/gms, '');
}

const withRules: Edit = (text, withLineEnds) => {
  const block = `${RULES_BEGIN}\n\n${rules}\n${RULES_END}`;
  const [from, to] = [text.indexOf(RULES_BEGIN), text.indexOf(RULES_END)];
  if (from < 0 && to < 0) return appended(`${block}\n`)(text, withLineEnds);
  if (from >= 0 && to > from && from === text.lastIndexOf(RULES_BEGIN))
    return text.slice(0, from) + withLineEnds(block) + text.slice(to + RULES_END.length);
  throw new TaskgateError(
    'invalid_file',
    'AGENTS.md must have one "begin taskgate" comment and then one "end taskgate". Remove what is left of that block.',
  );
};
