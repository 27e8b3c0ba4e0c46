import * as z from 'zod/mini';

export const Tokens = z.object({ input_tokens: z.number(), output_tokens: z.number() });
export type Tokens = z.output<typeof Tokens>;

const Item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string(),
    exit_code: z.nullish(z.number()),
    id: z.string(),
  }),
  z.object({
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string(), kind: z.string() })),
    status: z.string(),
  }),
  z.object({ type: z.literal('mcp_tool_call'), server: z.string(), tool: z.string() }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);
export type Item = z.output<typeof Item>;

/** The lines of `codex exec --json` that we read. */
export const CodexEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal(['item.started', 'item.completed']), item: Item }),
  z.object({ type: z.literal('turn.completed'), usage: z.catch(z.optional(Tokens), undefined) }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

/** Codex reports `/bin/bash -lc 'SCRIPT'`. This gives the script, as the model wrote it. */
export function unwrapShell(command: string): string {
  const word = /^\S*\b(?:ba|z|da)?sh -l?c (.+)$/s.exec(command)?.[1];
  if (word === undefined) return command;
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs,
    (_match, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? '',
  );
}
