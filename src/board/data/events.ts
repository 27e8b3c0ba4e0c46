import { createParser } from 'eventsource-parser';
import { request } from './api.ts';
import { Store } from './store.ts';

const RETRY_MS = 1000;
/** The server writes at least every 15 s, so a longer silence is a dead line that nobody closed. */
const SILENCE_MS = 35_000;
/** A process that dies, a claim that lapses and a run that goes quiet change no file, and so send no event. */
const LOOK_AGAIN_MS = 10_000;

/** With no workspace, anything may have changed. */
export type Change = { event: string; workspace?: string };

export const changes = new Store<Change>({ event: 'reset' });
export const connection = new Store<'connecting' | 'live' | 'lost'>('connecting');

export function refreshAll(): void {
  changes.set({ event: 'reset' });
}

/**
 * Follows the server's events until the result is called. Every connection begins with `ready`, on which each view
 * loads again, and that is the whole of catching up. A hidden tab lets go, since a browser has six connections to share.
 */
export function followEvents(): () => void {
  const ended = new AbortController();
  let line = new AbortController();
  const connect = async (): Promise<void> => {
    line.abort();
    line = new AbortController();
    const { signal } = line;
    while (!document.hidden && !signal.aborted) {
      await listen(signal).catch(() => {});
      if (signal.aborted) return;
      connection.set('lost');
      await sleep(RETRY_MS);
    }
  };
  document.addEventListener('visibilitychange', connect, ended);
  const timer = setInterval(() => connection.value === 'live' && !document.hidden && refreshAll(), LOOK_AGAIN_MS);
  connection.set('connecting');
  void connect();
  return () => {
    clearInterval(timer);
    ended.abort();
    line.abort();
  };
}

async function listen(signal: AbortSignal): Promise<void> {
  const silent = new AbortController();
  const watch = (): ReturnType<typeof setTimeout> => setTimeout(() => silent.abort(), SILENCE_MS);
  let timer = watch();
  const parser = createParser({
    onEvent({ event = '', data }) {
      if (event === 'ready') connection.set('live');
      changes.set({ event, workspace: JSON.parse(data).workspace });
    },
  });
  try {
    const { body } = await request('/events', { signal: AbortSignal.any([signal, silent.signal]) });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let part = await reader?.read(); part?.value !== undefined; part = await reader?.read()) {
      clearTimeout(timer);
      timer = watch();
      parser.feed(part.value);
    }
  } finally {
    clearTimeout(timer);
  }
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
