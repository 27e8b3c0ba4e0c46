import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { TaskgateError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { authenticate } from './authenticate.ts';
import { addBoard } from './board.ts';
import { errorResponse } from './errors.ts';
import { eventStream } from './events/stream.ts';
import { LIMITS } from './limits.ts';
import { checkOrigin } from './origin.ts';
import { addRest } from './rest.ts';
import { API } from './routes.ts';
import type { Env, Exchange, Site } from './site.ts';

export function buildApp(site: Site): Hono<Env> {
  const app = new Hono<Env>();
  app.onError(errorResponse).notFound((c) => errorResponse(noRoute(c), c));
  app.use((c, next) => {
    c.env.outgoing.setHeader('X-Content-Type-Options', 'nosniff').setHeader('Referrer-Policy', 'no-referrer');
    c.env.outgoing.setHeader('Cache-Control', 'no-store').setHeader('Taskgate-Version', TASKGATE_VERSION);
    return next();
  }, checkOrigin(site));
  const guards = [authenticate(site), bodyLimit({ maxSize: LIMITS.bodyBytes, onError: refuseBody })] as const;
  for (const path of ['/api/*', '/mcp']) app.use(path, ...guards);

  app.get(`${API}/openapi.json`, async (c) => c.json(await (await import('./openapi.ts')).openApiDocument()));
  app.on('GET', [`${API}/events`, `${API}/workspaces/:workspace/events`], eventStream(site));
  app.all('/mcp', async (c) => (await import('./mcp.ts')).answerMcp(c, site));
  addRest(app, site);
  app.all('/api/*', (c) => errorResponse(noRoute(c), c));
  site.oneTime.addTo(app);
  addBoard(app);
  return app;
}

function noRoute({ req }: Exchange): TaskgateError {
  const route = oneLine(`${req.method} ${req.path}`, 120);
  return new TaskgateError('not_found', `There is no route ${route}. ${API}/openapi.json lists them.`);
}

function refuseBody(): never {
  throw new TaskgateError(
    'too_large',
    `The body is over the limit of ${LIMITS.bodyBytes / 1024} KiB. Send less at once.`,
  );
}
