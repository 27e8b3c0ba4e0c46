import { oneLine } from '../../core/text.ts';
import type { Failure } from '../agent.ts';
import type { Result } from './events.ts';

const NO_SUCH_SESSION = /^No conversation found|--resume requires a valid session/;

/** What the stream said before its result: the last API error's name, and a usage window that refused us. */
export type Signs = { apiError?: string | undefined; spent?: { resetsAt?: number | undefined } | undefined };

/** Decided from the event's fields, never from words that a model could have written. */
export function claudeFailure(result: Result, { apiError, spent }: Signs): Failure {
  const message = oneLine(result.result || result.errors?.join('; ') || result.subtype, 600);
  const status = result.api_error_status ?? 0;
  if (result.subtype === 'error_max_budget_usd') return { kind: 'budget', message };
  if (result.errors?.some((error) => NO_SUCH_SESSION.test(error))) return { kind: 'session_lost', message };
  if (apiError === 'authentication_failed' || status === 401) return { kind: 'login', message };
  if (apiError === 'billing_error') return { kind: 'quota', message };
  if (apiError === 'rate_limit' && spent) {
    return { kind: 'quota', message, ...(spent.resetsAt ? { resets_at: spent.resetsAt } : {}) };
  }
  const passing = ['rate_limit', 'server_error', 'overloaded'].includes(apiError ?? '') || status >= 500;
  return { kind: passing ? 'transient' : 'error', message };
}
