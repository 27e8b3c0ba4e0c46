import localProjects from '../../../data/local-projects.example.md';
import preferences from '../../../tasks/USER_PREFERENCES.example.md';
import { SETTINGS_FILE, STATE_DIR } from '../../workspace/own-files.ts';
import { PERSONAL_FILES } from '../leaks/names.ts';
import { appended, editedFile, type Step, starterFile } from './step.ts';

const STARTER_SETTINGS = `# Every key is optional.
# author: claude
# reviewer: codex
# checks: [npm test]
# limits: { stall: 15m, time: 4h }
`;

export function layoutSteps(root: string): Step[] {
  return [
    starterFile(root, SETTINGS_FILE, STARTER_SETTINGS),
    starterFile(root, 'tasks/USER_PREFERENCES.example.md', preferences),
    starterFile(root, 'data/local-projects.example.md', localProjects),
    starterFile(root, `${STATE_DIR}/.gitignore`, '*\n'),
    editedFile(root, '.gitignore', (text, withLineEnds) => {
      const lines = new Set(text.split('\n').map((line) => line.trim().replace(/^!?\/?/, '')));
      const missing = [`${STATE_DIR}/`, ...PERSONAL_FILES].filter((path) => !lines.has(path));
      const block = `# Taskgate: for this machine only\n${missing.map((path) => `/${path}\n`).join('')}`;
      return missing.length > 0 ? appended(block)(text, withLineEnds) : text;
    }),
  ];
}
