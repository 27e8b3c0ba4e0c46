import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Caller } from '../access/caller.ts';
import type { Context } from '../operations/operation.ts';
import { callAs } from '../operations/serving/call.ts';
import { assertMayCall } from '../operations/serving/permissions.ts';
import type { Remote } from '../remote/remote.ts';
import { findWorkspace } from '../workspace/workspace.ts';
import { type Backend, mcpServer } from './server.ts';
import type { ToolSet } from './tools.ts';

/** Serves the agent that started this process, until it closes the pipe. */
export function serveOverStdio(tools: ToolSet, { cwd, root, env, actor }: Context, remote: Remote | undefined): void {
  const caller: Caller = { name: actor, role: 'admin', kind: 'agent', hosted: false, via: 'mcp' };
  const project_token = env.TASKGATE_PROJECT_TOKEN;
  // Looked for at each call until it exists, because the agent's first task may be what makes it.
  let found: string | undefined;
  const call: Backend['call'] = async (name, given, listening) => {
    const input = { project_token, ...given };
    if (!remote) {
      found ??= findWorkspace({ cwd, root, env })?.root;
      return callAs(caller, name, input, { cwd, root: found, env, ...listening });
    }
    // The token may be a person's, but whoever is on this pipe is an agent.
    assertMayCall(caller, name, input);
    return (await import('../remote/call.ts')).callRemote({ ...remote, via: 'mcp' }, name, input, listening);
  };
  serveStdio(() => mcpServer({ caller, call }, tools), {
    onerror: ({ message }) => console.error(`taskgate: ${message}`),
  });
}
