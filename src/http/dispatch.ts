import type { Caller } from '../access/caller.ts';
import { pickWorkspace } from '../access/workspaces.ts';
import { TaskgateError } from '../core/errors.ts';
import type { Context, Entry } from '../operations/operation.ts';
import { callAs } from '../operations/serving/call.ts';
import { assertMayCall } from '../operations/serving/permissions.ts';
import { assertWorkspaceTakes } from '../operations/serving/served-workspace.ts';
import { type OperationName, operations } from '../operations/table.ts';
import type { Site } from './site.ts';

export type Request = Pick<Context, 'signal' | 'report'> & {
  caller: Caller;
  stillValid(): boolean;
  workspace: string | undefined;
};

/** Calls an operation in one of the server's workspaces, for REST and MCP alike. */
export async function dispatch(
  site: Site,
  name: OperationName,
  input: Record<string, unknown>,
  { caller, stillValid, workspace, ...listening }: Request,
): Promise<unknown> {
  // A body can arrive long after the headers that were authenticated.
  if (!stillValid()) throw new TaskgateError('unauthorized', 'That token has just been revoked.');
  assertMayCall(caller, name, input);
  const context = { ...listening, env: site.env, listed: site.workspaces };
  if ((operations[name] as Entry).serverWide) return callAs(caller, name, input, { ...context, cwd: process.cwd() });

  const picked = pickWorkspace(site.workspaces(), workspace);
  assertWorkspaceTakes(picked, name, input);
  const { root } = picked;
  const untouched = name === 'task_list' ? await site.feed.untouchedIn(root) : undefined;
  return callAs(caller, name, input, { ...context, cwd: root, root, untouched });
}
