import { formatDuration } from '../../core/time.ts';
import type { Limits } from '../../workspace/settings.ts';
import { exhaustion, type Spent } from '../decide/budget.ts';
import type { Started } from '../records/journal.ts';
import type { BlockReason, Halt } from '../records/launch.ts';

export type Readings = {
  kind: Started['kind'];
  seconds: number;
  silentSeconds: number;
  toolCalls: number;
  memoryBytes: number;
  outputBytes: number;
  /** By this run and all before it. */
  spent: Spent;
};

/** A program that prints in an endless loop is never silent, and would fill the disk long before its time is up. */
const MAX_OUTPUT_GIB = 2;
const WHO = { author: 'author', check: 'check', review: 'reviewer', question: 'agent' };

/** Why a run must be ended now, if it must. */
export function brakeFor(readings: Readings, limits: Limits): Halt | undefined {
  const { kind, seconds, silentSeconds, toolCalls, memoryBytes, outputBytes, spent } = readings;
  const halt = (detail: BlockReason, what: string, setting: keyof Limits): Halt => ({
    detail,
    message: `The ${WHO[kind]} ${what} (limits.${setting}).`,
  });
  if (limits.memory && memoryBytes > limits.memory) {
    return halt('memory_limit', `used more than ${Math.round(limits.memory / 2 ** 20)} MiB of memory`, 'memory');
  }
  if (silentSeconds >= limits.stall) return halt('stalled', `was silent for ${formatDuration(limits.stall)}`, 'stall');
  if (outputBytes > MAX_OUTPUT_GIB * 2 ** 30)
    return { detail: 'stalled', message: `The ${WHO[kind]} printed more than ${MAX_OUTPUT_GIB} GiB.` };
  if (kind === 'check') {
    return seconds >= limits.time ? halt('stalled', `ran for ${formatDuration(limits.time)}`, 'time') : undefined;
  }
  if (kind !== 'author' && seconds >= limits.review_time) {
    return halt('review_limit', `ran for ${formatDuration(limits.review_time)}`, 'review_time');
  }
  if (kind !== 'author' && toolCalls > limits.review_tool_calls) {
    return halt('review_limit', `made more than ${limits.review_tool_calls} tool calls`, 'review_tool_calls');
  }
  const exhausted = exhaustion(spent, limits);
  return exhausted ? { detail: 'budget_spent', message: exhausted } : undefined;
}
