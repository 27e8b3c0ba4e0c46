import * as z from 'zod/mini';
import { bytes, count, dollars, duration } from '../core/quantities.ts';

export const Assurance = z.enum(['cross_provider', 'isolated_same_provider', 'live_acceptance_only']);

export type Assurance = z.output<typeof Assurance>;

export const SettingsFile = z.lazy(() => {
  // YAML reads `true` and `5` as other types, but in a command or a path they are words.
  const word = z.pipe(
    z.transform((value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value)),
    z.string({ error: 'expected text; put quotes around it if it holds ": "' }).check(z.trim(), z.minLength(1)),
  );
  const words = z.pipe(
    z.transform((value): unknown => (Array.isArray(value) ? value : [value])),
    z.array(word),
  );

  const Limits = section({
    stall: z.prefault(duration(), '15m'),
    time: z.prefault(duration(), '4h'),
    tokens: z.optional(count()),
    cost_usd: z.optional(dollars()),
    memory: z.optional(bytes()),
    review_time: z.prefault(duration(), '30m'),
    review_tool_calls: z.prefault(count(), 300),
    exit_grace: z.prefault(duration(), '10s'),
    retry_delay: z.prefault(duration(), '5s'),
  });

  const CommandAgent = section({
    command: z.array(word, { error: 'expected a list such as [node, agent.mjs]' }).check(z.minLength(1)),
    family: z.optional(word),
  });

  return section({
    author: z.optional(word),
    reviewer: z.optional(word),
    assurance: z.optional(Assurance),
    live_scenarios: z.prefault(words, []),
    checks: z.prefault(words, []),
    setup: z.optional(word),
    notify: z.optional(word),
    sandbox: z.prefault(z.pipe(z.string().check(z.toLowerCase()), z.enum(['required', 'none'])), 'required'),
    writable: z.prefault(words, []),
    limits: z.prefault(Limits, {}),
    agents: z.prefault(z.record(z.string(), CommandAgent), {}),
    prompts: z.prefault(section({ author: z.optional(word), reviewer: z.optional(word) }), {}),
    track: z.prefault(z.boolean(), false),
  });
});

/** Unknown keys are refused: a misspelt limit must not read as no limit. */
function section<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.join(', ')}; the keys here are ${Object.keys(shape).join(', ')}`
        : undefined,
  });
}
