import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { unlessMissing } from '../../core/errors.ts';
import { readTail } from '../../store/read.ts';
import { parseEvent } from '../stream.ts';
import { Tokens } from './events.ts';

const TAIL_BYTES = 256 * 1024;
const DAY_MS = 86_400_000;

const Window = z.nullish(z.object({ used_percent: z.number(), resets_at: z.nullish(z.number()) }));
const TokenCount = z.object({
  payload: z.object({
    type: z.literal('token_count'),
    info: z.nullish(z.object({ total_token_usage: Tokens })),
    rate_limits: z.nullish(z.object({ primary: Window, secondary: Window })),
  }),
});

/** The latest figures in Codex's own record of a thread. Its stream gives tokens only at the end, and no reset time. */
export function readRollout(path: string): { tokens: Tokens | undefined; resetsAt: number | undefined } {
  const counts = readTail(path, TAIL_BYTES)
    .text.split('\n')
    .filter((line) => line.includes('"token_count"'))
    .flatMap((line) => parseEvent(TokenCount, line)?.payload ?? []);
  const { primary, secondary } = counts.at(-1)?.rate_limits ?? {};
  const resets = [primary, secondary].flatMap(
    (window) => (window && window.used_percent >= 100 && window.resets_at) || [],
  );
  return {
    tokens: counts.findLast(({ info }) => info)?.info?.total_token_usage,
    resetsAt: resets.length > 0 ? Math.max(...resets) : undefined,
  };
}

/** The stream leaves out a command that fails at once with "Permission denied", as all do if the sandbox cannot start. */
export function sandboxRefusal(path: string): string | undefined {
  const lastTurn = readTail(path, TAIL_BYTES).text.split('"type":"task_started"').at(-1) ?? '';
  return /_call_output".*?(?:\\n|")((?:bwrap|sandbox-exec): [^\\"]+)/.exec(lastTurn)?.[1];
}

/** A thread's id begins with the time it started. Its file is under that local date, at most a day from the UTC one. */
export function findRollout(codexHome: string, threadId: string): string | undefined {
  const started = Number.parseInt(threadId.replace('-', '').slice(0, 12), 16) || 0;
  for (const time of [started, started - DAY_MS, started + DAY_MS]) {
    const dir = join(codexHome, 'sessions', ...new Date(time).toISOString().slice(0, 10).split('-'));
    const name = unlessMissing(() => readdirSync(dir))?.find((name) => name.endsWith(`${threadId}.jsonl`));
    if (name) return join(dir, name);
  }
  return undefined;
}
