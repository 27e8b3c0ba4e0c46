import * as z from 'zod/mini';

export const Tokens = z.object({
  input_tokens: z.nullish(z.number()),
  cache_creation_input_tokens: z.nullish(z.number()),
  cache_read_input_tokens: z.nullish(z.number()),
  output_tokens: z.nullish(z.number()),
});
export type Tokens = z.output<typeof Tokens>;

const Parts = z.array(z.object({ text: z.optional(z.string()) }));

const KnownBlock = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.optional(z.union([z.string(), Parts])),
    is_error: z.optional(z.boolean()),
  }),
]);
const Block = z.catch(z.optional(KnownBlock), undefined);
export type Block = z.output<typeof Block>;

const Result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.nullish(z.string()),
  errors: z.optional(z.array(z.string())),
  api_error_status: z.nullish(z.number()),
  structured_output: z.optional(z.unknown()),
  total_cost_usd: z.optional(z.number()),
  usage: z.optional(Tokens),
});
export type Result = z.output<typeof Result>;

/** The lines of `--output-format stream-json` that we read. */
export const ClaudeEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: z.optional(z.string()),
    attempt: z.optional(z.number()),
    error: z.optional(z.string()),
    error_status: z.nullish(z.number()),
  }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({ id: z.optional(z.string()), content: z.array(Block), usage: z.optional(Tokens) }),
    error: z.optional(z.string()),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: z.array(Block) }) }),
  z.object({
    type: z.literal('stream_event'),
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('message_start'), message: z.object({ id: z.string(), usage: Tokens }) }),
      z.object({ type: z.literal('message_delta'), usage: Tokens }),
    ]),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.optional(z.number()) }),
  }),
  Result,
]);
