import * as z from 'zod/mini';
import { decide, Hosted, hostedWorkspaces, pickWorkspace } from '../../access/workspaces.ts';
import { described, optional } from '../../core/schema.ts';
import { findWorkspace } from '../../workspace/workspace.ts';
import { type Context, defineOperation } from '../operation.ts';

export const workspace = described(z.string(), "the workspace's name");

export const list = defineOperation({
  input: z.strictObject({ all: optional(z.boolean(), 'archived workspaces too') }),
  output: z.array(Hosted),
  run: ({ all }, context) => workspacesOf(context).filter(({ archived }) => all || !archived),
});

export const archive = defineOperation({
  input: z.strictObject({ workspace, restore: optional(z.boolean(), 'open it again') }),
  output: Hosted,
  async run({ workspace, restore }, context): Promise<Hosted> {
    const found = pickWorkspace(workspacesOf(context), workspace);
    if (!restore && found.continuous_drain)
      await (await import('./continuous-drain.ts')).switchOff(found.root, context);
    return { ...found, ...(await decide(found.root, { archived: !restore })) };
  },
});

/** At a terminal, the current workspace stands in for those that a server would be told to serve. */
export function workspacesOf(context: Context): Hosted[] {
  if (context.listed) return context.listed();
  const current = findWorkspace(context);
  return hostedWorkspaces(current ? [current.root] : []);
}
