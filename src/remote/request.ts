import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';

const CONNECT_SECONDS = 10;
/** Longer than a server keeps a wait open. */
const QUIET_SECONDS = 120;

export type Answer = { status: number; headers: IncomingHttpHeaders; text: string };

/** Uses node:http, because loading `fetch` takes longer than a whole command. A redirect is not followed. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal | undefined,
): Promise<Answer | { failure: string; connected: boolean }> {
  const { request } = url.startsWith('https:') ? await import('node:https') : await import('node:http');
  const outgoing = request(url, {
    method: 'POST',
    headers: { ...headers, 'Content-Type': 'application/json' },
    signal,
    agent: false,
    timeout: CONNECT_SECONDS * 1000,
  });
  let connected = false;
  outgoing.on('timeout', () => outgoing.destroy(new Error('timed out')));
  outgoing.on('finish', () => {
    connected = true;
    outgoing.setTimeout(QUIET_SECONDS * 1000);
  });
  try {
    const [response] = (await once(outgoing.on('error', () => {}).end(body), 'response')) as [IncomingMessage];
    return { status: response.statusCode ?? 0, headers: response.headers, text: await text(response) };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { failure: message.trim() || `${code}`, connected };
  }
}
