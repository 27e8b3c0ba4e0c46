import type { MiddlewareHandler } from 'hono';
import type { Caller } from '../access/caller.ts';
import { userWithToken } from '../access/users.ts';
import { asTaskgateError, TaskgateError } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import { LIMITS, RateLimit } from './limits.ts';
import type { Env, Exchange, Site } from './site.ts';

const RECHECK_MS = 100;

/** There are no cookies, so a browser never adds a credential to a request by itself. */
export function authenticate(site: Site): MiddlewareHandler<Env> {
  const [requests, failures] = [new RateLimit(LIMITS.requests), new RateLimit(LIMITS.failedSignIns)];
  return (c, next) => {
    const token = tokenIn(c);
    const caller = token ? identify(site, token) : undefined;
    if (!token || !caller) {
      // Only failures count against an address, so one bad client cannot shut out all who share its proxy.
      if (!failures.admits(c.env.incoming.socket.remoteAddress ?? '')) throw tooMany('failed sign-ins');
      const cause = token ? 'That token is not valid; it may have been replaced or revoked' : 'A token is needed';
      throw new TaskgateError('unauthorized', `${cause}. Send a current one as \`Authorization: Bearer TOKEN\`.`);
    }
    if (!requests.admits(caller.name)) throw tooMany('requests');
    const stillValid = (): boolean => identify(site, token)?.role === caller.role;
    c.set('caller', c.req.header('Taskgate-Via') === 'mcp' ? { ...caller, via: 'mcp' } : caller);
    c.set('stillValid', stillValid);
    // Revoking a token ends whatever it has open, be that a stream, a wait or a slow upload.
    const { outgoing } = c.env;
    const timer = setInterval(() => stillValid() || outgoing.destroy(), RECHECK_MS);
    outgoing.once('close', () => clearInterval(timer));
    return next();
  };
}

/** A browser's EventSource cannot set a header, so a GET may carry the token in its address. */
function tokenIn({ req }: Exchange): string | undefined {
  const bearer = /^Bearer +(\S+)$/i.exec(req.header('Authorization') ?? '')?.[1];
  return bearer ?? (req.method === 'GET' ? req.query('token') : undefined);
}

function identify({ link }: Site, token: string): Caller | undefined {
  if (link?.digest === digest(token))
    return { name: link.name, role: 'admin', kind: 'person', hosted: false, via: 'rest' };
  try {
    const user = userWithToken(token);
    return user && { name: user.name, role: user.role, kind: user.kind, hosted: true, via: 'rest' };
  } catch (error) {
    // What is wrong with the list of users is for the operator to read, and not for a stranger.
    console.error(asTaskgateError(error).message);
    return undefined;
  }
}

function tooMany(what: string): TaskgateError {
  return new TaskgateError('rate_limited', `Too many ${what}. Wait a second, then try again.`);
}
