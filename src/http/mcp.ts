import { createMcpHandler } from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import type { Caller } from '../access/caller.ts';
import { parse } from '../core/schema.ts';
import { type Backend, mcpServer } from '../mcp/server.ts';
import { TOOL_SETS } from '../mcp/tools.ts';
import { dispatch } from './dispatch.ts';
import type { Exchange, Site } from './site.ts';

const Query = z.object({ workspace: z.optional(z.string()), tools: z.prefault(z.enum(TOOL_SETS), 'default') });

/** Streamable HTTP without sessions: each request stands alone, so a restart of the server costs a client nothing. */
export function answerMcp(c: Exchange, site: Site): Promise<Response> {
  const { workspace, tools } = parse(Query, c.req.query(), 'Invalid query');
  const caller: Caller = { ...c.var.caller, via: 'mcp' };
  const call: Backend['call'] = (name, input, listening) =>
    dispatch(site, name, input, { ...listening, caller, workspace, stillValid: c.var.stillValid });
  return createMcpHandler(() => mcpServer({ caller, call }, tools)).fetch(c.req.raw);
}
