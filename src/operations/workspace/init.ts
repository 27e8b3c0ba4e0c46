import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { optional } from '../../core/schema.ts';
import { ancestors, findRepository, mainCheckout, requireRepository } from '../../git/repository.ts';
import { hookSteps } from '../../health/setup/hook.ts';
import { layoutSteps } from '../../health/setup/layout.ts';
import { mcpSteps } from '../../health/setup/mcp.ts';
import { ruleSteps } from '../../health/setup/rules.ts';
import { keptSkills, skillSteps } from '../../health/setup/skills.ts';
import { takeSteps } from '../../health/setup/step.ts';
import { findProgram } from '../../sandbox/programs.ts';
import { makeDirectory } from '../../store/write.ts';
import { ignoreOwnFiles } from '../../workspace/ignore.ts';
import { findWorkspace } from '../../workspace/workspace.ts';
import { type Context, defineOperation } from '../operation.ts';

const texts = z.array(z.string());

export const init = defineOperation({
  input: z.strictObject({
    dir: optional(z.string(), 'default: the top of the current repository'),
    hooks: optional(z.boolean(), 'also have git run `taskgate pre-push` before every push'),
    repo: optional(z.string(), 'the repository that gets the hook (default: the one that holds the workspace)'),
  }),
  output: z.object({ root: z.string(), created: texts, updated: texts, skipped: texts, notices: texts }),
  run({ dir, hooks, repo }, context) {
    const target = resolve(context.cwd, dir ?? context.root ?? defaultRoot(context));
    const hooked = hooks && requireRepository(repo ? resolve(context.cwd, repo) : nearestFolder(target));
    makeDirectory(join(target, 'tasks'));
    const root = realpathSync.native(target);
    const outcome = takeSteps(root, [
      ...layoutSteps(root),
      ...ruleSteps(root),
      ...skillSteps(root),
      ...mcpSteps(root),
      ...(hooked ? Object.values(hookSteps(root, hooked)) : []),
    ]);
    if (outcome.created.length > 0) ignoreOwnFiles({ root });
    return { root, ...outcome, notices: noticesFor(root, context) };
  },
});

function noticesFor(root: string, { env }: Context): string[] {
  const kept = keptSkills(root).map((path) => `${path} differs from Taskgate's skill of that name, and was kept.`);
  const unreachable =
    'Agents start `taskgate` by name, and it is not on the PATH. Run `npm link` in a clone of Taskgate.';
  return findProgram('taskgate', env.PATH) ? kept : [...kept, unreachable];
}

function nearestFolder(path: string): string {
  return ancestors(path).find((dir) => existsSync(dir)) ?? path;
}

function defaultRoot(context: Context): string {
  const repository = findRepository(context.cwd);
  return findWorkspace(context)?.root ?? (repository ? mainCheckout(repository) : context.cwd);
}
