import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Exchange } from './site.ts';

const ROWS_AT_ONCE = 100;

/** A long listing goes out in pieces, as its reader takes them. As one text it would take megabytes for each reader. */
export function jsonResponse({ env: { outgoing } }: Exchange, status: number, output: unknown): Response {
  outgoing.statusCode = status;
  outgoing.setHeader('Content-Type', 'application/json');
  const { tasks, ...rest } = output as { tasks?: unknown };
  if (Array.isArray(tasks) && tasks.length > ROWS_AT_ONCE) {
    // It fails only when the reader has left.
    pipeline(Readable.from(pieces(tasks, rest), { highWaterMark: 1 }), outgoing).catch(() => {});
  } else outgoing.end(JSON.stringify(output));
  return RESPONSE_ALREADY_SENT;
}

function* pieces(tasks: unknown[], rest: object): Generator<string> {
  for (let at = 0; at < tasks.length; at += ROWS_AT_ONCE)
    yield `${at === 0 ? '{"tasks":[' : ','}${JSON.stringify(tasks.slice(at, at + ROWS_AT_ONCE)).slice(1, -1)}`;
  yield JSON.stringify({ tasks: [], ...rest }).slice('{"tasks":['.length);
}
