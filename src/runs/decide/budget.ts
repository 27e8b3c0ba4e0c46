import * as z from 'zod/mini';
import type { Usage } from '../../agents/agent.ts';
import { formatDuration } from '../../core/time.ts';
import type { Limits } from '../../workspace/settings.ts';

export const Spent = z.object({
  seconds: z.number(),
  /** Null where no agent reported the figure. */
  tokens: z.nullable(z.number()),
  cost_usd: z.nullable(z.number()),
});
export type Spent = z.output<typeof Spent>;

type Spender = { kind: string; seconds: number; usage: Usage };

/** Agents' time, tokens and money. Checks spend none of them. */
export function spentBy(runs: Spender[]): Spent {
  const agents = runs.filter(({ kind }) => kind !== 'check');
  return {
    seconds: sum(agents.map(({ seconds }) => seconds)) ?? 0,
    tokens: sum(agents.flatMap(({ usage }) => [usage.input_tokens, usage.output_tokens])),
    cost_usd: sum(agents.map(({ usage }) => usage.cost_usd)),
  };
}

export function addSpent(a: Spent, b: Spent | undefined): Spent {
  return {
    seconds: a.seconds + (b?.seconds ?? 0),
    tokens: sum([a.tokens, b?.tokens ?? null]),
    cost_usd: sum([a.cost_usd, b?.cost_usd ?? null]),
  };
}

/** Says which budget is used up, if any is. */
export function exhaustion({ seconds, tokens, cost_usd }: Spent, limits: Limits): string | undefined {
  const over = (name: string, amount: string): string => `The budget of ${amount} (limits.${name}) is spent.`;
  if (seconds >= limits.time) return over('time', `${formatDuration(limits.time)} of agent time`);
  if (limits.tokens && (tokens ?? 0) >= limits.tokens) return over('tokens', `${limits.tokens} tokens`);
  if (limits.cost_usd && (cost_usd ?? 0) >= limits.cost_usd) return over('cost_usd', `$${limits.cost_usd}`);
  return undefined;
}

export function describeSpent({ seconds, tokens, cost_usd }: Spent): string {
  return [
    formatDuration(seconds),
    tokens !== null && `${groupDigits(tokens)} tokens`,
    cost_usd !== null && dollars(cost_usd),
  ]
    .filter(Boolean)
    .join(', ');
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

/** toLocaleString would load the locale data, which costs more time and memory than the rest of a command. */
export function groupDigits(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

function sum(figures: (number | null)[]): number | null {
  return figures.reduce((total, figure) => (figure === null ? total : (total ?? 0) + figure), null);
}
