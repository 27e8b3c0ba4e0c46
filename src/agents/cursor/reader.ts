import * as z from 'zod/mini';
import { oneLine } from '../../core/text.ts';
import type { Activity, AgentRequest, Failure, StreamReader } from '../agent.ts';
import { activity, endedEarly, failed, NO_USAGE, parseEvent } from '../stream.ts';

const Call = z.object({
  args: z.optional(z.object({ command: z.optional(z.string()), path: z.optional(z.string()) })),
});

const CursorEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), session_id: z.string() }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({ content: z.array(z.object({ text: z.optional(z.string()) })) }),
  }),
  z.object({
    type: z.literal('tool_call'),
    subtype: z.literal('started'),
    tool_call: z.record(z.string(), z.catch(Call, {})),
  }),
  z.object({ type: z.literal('result'), is_error: z.optional(z.boolean()), result: z.optional(z.string()) }),
]);

/** On a failure Cursor prints no result, only a message on stderr. */
const KINDS: [Failure['kind'], RegExp][] = [
  ['login', /authentication required|not (logged in|authenticated)|API key is invalid/i],
  ['quota', /usage limit/i],
  ['transient', /connection (lost|stalled|failed)|\[unavailable\]|ECONNRESET/i],
];

export function cursorReader({ session }: Pick<AgentRequest, 'session'>): StreamReader {
  let sessionId = session?.id;
  let text = '';
  let result: { is_error?: boolean | undefined; result?: string | undefined } | undefined;
  return {
    read(line) {
      const event = parseEvent(CursorEvent, line);
      if (event?.type === 'system') sessionId = event.session_id;
      if (event?.type === 'result') result = event;
      if (event?.type === 'tool_call') return Object.entries(event.tool_call).flatMap(describeCall);
      if (event?.type !== 'assistant') return [];
      text = event.message.content.map((part) => part.text ?? '').join('');
      return activity('text', text);
    },
    progress: () => ({
      session: sessionId ? { id: sessionId, totals: NO_USAGE } : undefined,
      usage: NO_USAGE,
      answered: result !== undefined,
    }),
    conclude(end) {
      if (result && !result.is_error) return { ok: true, text, answer: undefined };
      const kind = KINDS.find(([, pattern]) => pattern.test(end.stderr))?.[0];
      if (kind) return failed(kind, end.stderr.slice(-400));
      return result ? failed('error', result.result ?? 'Cursor reported an error.') : endedEarly('Cursor', end);
    },
  };
}

function describeCall([key, { args }]: [string, z.output<typeof Call>]): Activity[] {
  if (key === 'shellToolCall') return activity('command', args?.command);
  return key.endsWith('ToolCall')
    ? activity('tool', oneLine(`${key.replace('ToolCall', '')} ${args?.path ?? ''}`))
    : [];
}
