import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { asTaskgateError } from '../../core/errors.ts';
import { readText } from '../../store/read.ts';
import { readFrontmatter } from '../../tasks/frontmatter.ts';
import type { Problem } from '../finding.ts';
import { CLAUDE_SKILLS_DIR, SKILLS_DIR, skillsIn } from '../setup/skills.ts';

/** An agent cannot tell when to use a skill that has no name or no description. */
export function checkSkills(root: string): Problem[] {
  const files = ['skills', SKILLS_DIR, CLAUDE_SKILLS_DIR].flatMap((dir) =>
    skillsIn(join(root, dir)).map((name) => realpathSync.native(join(root, dir, name, 'SKILL.md'))),
  );
  return [...new Set(files)].flatMap((file) => {
    const message = faultIn(file, relative(root, file));
    return message ? { kind: 'skill', message } : [];
  });
}

function faultIn(file: string, shown: string): string | undefined {
  try {
    const { entries } = readFrontmatter(readText(file) ?? '', shown);
    const has = (name: string): boolean => entries.some(({ key, value }) => key === name && `${value ?? ''}`.trim());
    // Claude Code takes a missing name from the folder.
    if (!has('name') && !shown.startsWith(CLAUDE_SKILLS_DIR))
      return `${shown} has no name. Add \`name: ${basename(dirname(file))}\` to its frontmatter.`;
    return has('description') ? undefined : `${shown} has no description. Say in its frontmatter when to use it.`;
  } catch (error) {
    return asTaskgateError(error).message;
  }
}
