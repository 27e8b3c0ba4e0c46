import { relative, resolve } from 'node:path';
import { isWithin } from '../../git/repository.ts';
import type { View } from '../command.ts';
import { printText, STDERR } from '../output.ts';

export const initView: View<'workspace_init'> = ({ root, created, updated, skipped, notices }) => {
  printText(
    STDERR,
    [...notices.map((text) => `NOTICE: ${text}`), ...skipped.map((text) => `ERROR: ${text}`)].join('\n'),
  );
  const rows = (verb: string, paths: string[]): string[] => {
    const shown = paths.map((path) =>
      isWithin(root, resolve(root, path)) ? relative(root, resolve(root, path)) : path,
    );
    return [...new Set(shown.map((path) => path.replace(/(?<=\/skills\/).*/, '')))].map((path) => `  ${verb} ${path}`);
  };
  const changes = [...rows('created', created), ...rows('updated', updated)];
  if (changes.length === 0) return skipped.length > 0 ? '' : `${root} is set up already. Nothing changed.`;
  return [
    `In ${root}:`,
    ...changes,
    'Commit any of these that `git status` shows. `taskgate doctor` checks the agents.',
  ].join('\n');
};
