import { resolve } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import { readText } from '../../store/read.ts';
import type { Settings } from '../../workspace/settings.ts';
import author from './author.md';
import reviewer from './reviewer.md';

const BUILT_IN = { author, reviewer };

/** How a role should go about its work: the user's file if the settings name one, else ours. */
export function guidanceFor(role: keyof typeof BUILT_IN, root: string, { prompts }: Settings): string {
  const named = prompts[role];
  const text = named ? readText(resolve(root, named)) : BUILT_IN[role];
  if (text !== undefined) return text;
  throw new TaskgateError(
    'invalid_settings',
    `prompts.${role} in taskgate.yaml names ${named}, which does not exist. Correct the path, or remove the setting.`,
  );
}
