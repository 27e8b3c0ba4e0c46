import type { Tokens } from './events.ts';

type Count = { input: number; output: number };

/** Adds up a run's messages as they stream. One message is reported several times, with figures that only grow. */
export function tokenMeter(): { saw(tokens: Tokens, messageId?: string): void; total(final?: Tokens): Count } {
  let finished: Count = { input: 0, output: 0 };
  let current: Count = { input: 0, output: 0 };
  let currentId: string | undefined;
  const sum = (): Count => ({ input: finished.input + current.input, output: finished.output + current.output });
  return {
    saw(tokens, messageId = currentId) {
      if (messageId !== currentId) [finished, current, currentId] = [sum(), { input: 0, output: 0 }, messageId];
      current = atLeast(current, tokens);
    },
    total: (final = {}) => atLeast(sum(), final),
  };
}

function atLeast({ input, output }: Count, tokens: Tokens): Count {
  const cached = (tokens.cache_creation_input_tokens ?? 0) + (tokens.cache_read_input_tokens ?? 0);
  return {
    input: Math.max(input, (tokens.input_tokens ?? 0) + cached),
    output: Math.max(output, tokens.output_tokens ?? 0),
  };
}
