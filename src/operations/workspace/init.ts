import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { findRepository, mainCheckout } from '../../git/repository.ts';
import { makeDirectory, replaceFile } from '../../store/write.ts';
import { SETTINGS_FILE } from '../../workspace/own-files.ts';
import { findWorkspace } from '../../workspace/workspace.ts';
import { type Context, defineOperation } from '../operation.ts';

const STARTER_SETTINGS = `# Every key is optional.
# author: claude
# reviewer: codex
# checks: [npm test]
# limits: { stall: 15m, time: 4h }
`;

export const init = defineOperation({
  input: z.strictObject({ dir: optional(z.string(), 'default: the top of the current repository') }),
  output: z.object({ root: z.string(), created: z.array(z.string()) }),
  run({ dir }, context) {
    const target = resolve(context.cwd, dir ?? context.root ?? defaultRoot(context));
    makeDirectory(join(target, 'tasks'));
    const root = realpathSync.native(target);
    if (existsSync(join(root, SETTINGS_FILE))) return { root, created: [] };
    replaceFile(join(root, SETTINGS_FILE), STARTER_SETTINGS);
    return { root, created: [SETTINGS_FILE] };
  },
});

function defaultRoot(context: Context): string {
  const repository = findRepository(context.cwd);
  return findWorkspace(context)?.root ?? (repository ? mainCheckout(repository) : context.cwd);
}
