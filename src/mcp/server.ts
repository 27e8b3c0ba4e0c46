import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import { asTaskgateError } from '../core/errors.ts';
import type { Context } from '../operations/operation.ts';
import { Notices } from '../operations/serving/notices.ts';
import { requireServed } from '../operations/serving/permissions.ts';
import type { OperationName } from '../operations/table.ts';
import { PROMPTS } from './prompts.ts';
import { paged, resultText } from './results.ts';
import { listTools, type ToolSet } from './tools.ts';

/** Where the tools' calls go: to this machine's files, or on to another server. */
export type Backend = {
  caller: Caller;
  call(
    name: OperationName,
    input: Record<string, unknown>,
    listening: Pick<Context, 'signal' | 'report'>,
  ): Promise<unknown>;
};

const INSTRUCTIONS =
  'Taskgate keeps the backlog here, and completes a task only after its checks pass and an independent reviewer approves. Change tasks through these tools, not by editing files under tasks/.';

/** The set only shortens the list. What a caller may call is decided by the backend, listed or not. */
export function mcpServer({ caller, call }: Backend, tools: ToolSet): Server {
  const server = new Server(
    { name: 'taskgate', version: TASKGATE_VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', async () => ({ tools: await listTools(caller, tools) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    const notices = new Notices();
    try {
      const name = requireServed(params.name);
      const output = await call(name, await paged(name, params.arguments ?? {}), {
        signal: mcpReq.signal,
        report: notices.add,
      });
      const beside = notices.lines.length > 0 ? [notices.lines.join('\n')] : [];
      return { content: [resultText(output), ...beside].map((text) => ({ type: 'text', text })) };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: resultText(asTaskgateError(error).toJSON()) }] };
    }
  });
  server.setRequestHandler('prompts/list', () => ({
    prompts: PROMPTS.map(({ name, description }) => ({ name, description })),
  }));
  server.setRequestHandler('prompts/get', ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt ${params.name}.`);
    return {
      description: prompt.description,
      messages: [{ role: 'user', content: { type: 'text', text: prompt.text } }],
    };
  });
  return server;
}
