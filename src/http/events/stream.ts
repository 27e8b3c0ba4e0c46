import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { pickWorkspace } from '../../access/workspaces.ts';
import { TaskgateError } from '../../core/errors.ts';
import { LIMITS } from '../limits.ts';
import type { Exchange, Site } from '../site.ts';
import { bare, type Event } from './describe.ts';

const HEARTBEAT_MS = 15_000;

/** Server-sent events. Nothing is written to a reader whose socket is full, so a slow one costs no memory. */
export function eventStream({ feed, workspaces }: Site): (c: Exchange) => Response {
  const open = new Map<string, number>();
  const count = (name: string, change: number): unknown => open.set(name, (open.get(name) ?? 0) + change);

  return (c) => {
    const { caller, stillValid } = c.var;
    const { outgoing, incoming } = c.env;
    const only = c.req.param('workspace') && pickWorkspace(workspaces(), c.req.param('workspace')).name;
    if (incoming.method === 'HEAD') return c.body(null, 200, { 'Content-Type': 'text/event-stream' });
    if ((open.get(caller.name) ?? 0) >= LIMITS.streamsPerCaller)
      throw new TaskgateError('rate_limited', `You have ${LIMITS.streamsPerCaller} event streams open. Close one.`);

    const send = ({ event, workspace = only, data, id }: Event & { id?: number }): void => {
      if (!only || workspace === only) outgoing.write(`event: ${event}\n${id ? `id: ${id}\n` : ''}data: ${data}\n\n`);
    };
    const resumed = c.req.header('Last-Event-ID') || c.req.query('last_event_id');
    let place = resumed ? Number(resumed) || 0 : feed.lastId;
    const catchUp = (): void => {
      if (outgoing.writableNeedDrain || !stillValid()) return;
      for (const event of feed.after(place) ?? [{ ...bare('reset'), id: feed.lastId }]) {
        if (outgoing.writableNeedDrain) return;
        send(event);
        place = event.id;
      }
    };

    outgoing
      .writeHead(200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' })
      .write('retry: 1000\n\n');
    if (!feed.after(place)) {
      // These carry no id, so a reader that is cut off among them asks for them all again.
      for (const event of feed.missedSince(place)) send(event);
      place = feed.lastId;
    }
    send({ ...bare('ready'), id: place });
    catchUp();

    const heartbeat = setInterval(() => outgoing.writableNeedDrain || outgoing.write(':\n\n'), HEARTBEAT_MS);
    feed.listeners.add(catchUp);
    count(caller.name, 1);
    outgoing.on('drain', catchUp).once('close', () => {
      clearInterval(heartbeat);
      feed.listeners.delete(catchUp);
      count(caller.name, -1);
    });
    return RESPONSE_ALREADY_SENT;
  };
}
