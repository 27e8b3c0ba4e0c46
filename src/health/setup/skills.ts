import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import backlog from '../../../skills/backlog/SKILL.md';
import contextDiscovery from '../../../skills/context-discovery/SKILL.md';
import projectOrganizer from '../../../skills/project-organizer/SKILL.md';
import repoHealth from '../../../skills/repo-health/SKILL.md';
import skillMaintainer from '../../../skills/skill-maintainer/SKILL.md';
import taskArtifacts from '../../../skills/task-artifacts/SKILL.md';
import taskCreator from '../../../skills/task-creator/SKILL.md';
import taskRunner from '../../../skills/task-runner/SKILL.md';
import { unlessMissing } from '../../core/errors.ts';
import { readTail } from '../../store/read.ts';
import { makeDirectory } from '../../store/write.ts';
import { isPresent, placeOf, type Step, starterFile } from './step.ts';

/** Codex and Cursor read the first. Claude Code reads the second, which holds a link to each skill. */
export const SKILLS_DIR = '.agents/skills';
export const CLAUDE_SKILLS_DIR = '.claude/skills';

const SKILLS: Record<string, string> = {
  backlog,
  'context-discovery': contextDiscovery,
  'project-organizer': projectOrganizer,
  'repo-health': repoHealth,
  'skill-maintainer': skillMaintainer,
  'task-artifacts': taskArtifacts,
  'task-creator': taskCreator,
  'task-runner': taskRunner,
};

export function skillSteps(root: string): Step[] {
  const names = new Set([...Object.keys(SKILLS), ...skillsIn(join(root, SKILLS_DIR))]);
  return [
    ...Object.entries(SKILLS).map(([name, text]) => starterFile(root, `${SKILLS_DIR}/${name}/SKILL.md`, text)),
    ...[...names].map((name) => claudeLink(root, name)),
  ];
}

/** Skills that have the name of one of ours and another text: the user's own, an edit, or an earlier version. */
export function keptSkills(root: string): string[] {
  const differs = (dir: string, name: string): boolean => {
    const { text } = readTail(join(root, dir, name, 'SKILL.md'), Number.POSITIVE_INFINITY);
    return text !== '' && text.replaceAll('\r\n', '\n') !== SKILLS[name];
  };
  return Object.keys(SKILLS).flatMap((name) => {
    const dir = [SKILLS_DIR, CLAUDE_SKILLS_DIR].find((dir) => differs(dir, name));
    return dir ? `${dir}/${name}` : [];
  });
}

export function skillsIn(dir: string): string[] {
  return (unlessMissing(() => readdirSync(dir)) ?? []).filter((name) => existsSync(join(dir, name, 'SKILL.md')));
}

function claudeLink(root: string, name: string): Step {
  const path = `${CLAUDE_SKILLS_DIR}/${name}`;
  return {
    path,
    plan() {
      if (isPresent(join(root, path))) return undefined;
      const dir = placeOf(root, CLAUDE_SKILLS_DIR);
      return () => {
        makeDirectory(dir);
        symlinkSync(relative(dir, join(root, SKILLS_DIR, name)), join(dir, name));
      };
    },
  };
}
