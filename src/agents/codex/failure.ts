import { oneLine } from '../../core/text.ts';
import type { Failure } from '../agent.ts';

/** Codex gives its errors only as text. The first match decides. */
const KINDS: [Failure['kind'], RegExp][] = [
  ['login', /status:? 401|Missing environment variable|(access|refresh) token|(log|sign) ?in again|not logged in/i],
  ['quota', /hit your usage limit|Quota exceeded|out of credits|spend cap/i],
  ['transient', /status:? (408|429|5\d\d)|high demand|at capacity|overloaded|rate limit/i],
  ['transient', /stream disconnected|error sending request|connection (failed|refused|reset)|timed out/i],
];

/** Only for Codex's own error events, never for what a model or a command wrote. */
export function codexFailure(message: string): Failure {
  return { kind: KINDS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'error', message: oneLine(message, 600) };
}
