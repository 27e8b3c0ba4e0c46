import type { MiddlewareHandler } from 'hono';
import { TaskgateError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import type { Env, Site } from './site.ts';

export const LOOPBACK_HOSTS = ['127.0.0.1', 'localhost', '[::1]'];

/**
 * A page that the user visits can send requests here, and can point a name of its own at this address. The first
 * shows in Origin and the second in Host. The port in Host is free, because tunnels change it.
 */
export function checkOrigin({ hosts }: Site): MiddlewareHandler<Env> {
  return (c, next) => {
    const { host = '', origin } = c.env.incoming.headers;
    if (![...LOOPBACK_HOSTS, ...hosts].includes(hostName(host))) {
      const message = `This server does not answer to "${oneLine(host, 80)}". Start it with --allow-host NAME to add a name.`;
      throw new TaskgateError('forbidden', message);
    }
    if (origin !== undefined && !isOwnOrigin(origin, host, hosts))
      throw new TaskgateError('forbidden', `Pages from ${oneLine(origin, 80)} may not call this server.`);
    return next();
  };
}

export function hostName(host: string): string {
  return host.toLowerCase().replace(/:\d+$/, '');
}

/** Behind a proxy that rewrites Host, the page's origin is one of the added names, on the usual port. */
function isOwnOrigin(origin: string, host: string, hosts: string[]): boolean {
  const authority = /^https?:\/\/(.+)$/.exec(origin.toLowerCase())?.[1];
  return authority === host.toLowerCase() || (origin.startsWith('https:') && hosts.includes(authority ?? ''));
}
