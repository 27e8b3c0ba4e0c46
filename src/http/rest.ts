import type { Hono } from 'hono';
import { TaskgateError } from '../core/errors.ts';
import { Notices } from '../operations/serving/notices.ts';
import { requireServed } from '../operations/serving/permissions.ts';
import { dispatch } from './dispatch.ts';
import { readInput } from './input.ts';
import { jsonResponse } from './json.ts';
import { API, type Route, routes } from './routes.ts';
import type { Env, Exchange, Site } from './site.ts';

export function addRest(app: Hono<Env>, site: Site): void {
  for (const route of routes()) {
    const prefixes = route.serverWide ? [API] : [API, `${API}/workspaces/:workspace`];
    for (const prefix of prefixes) app.on(route.method, prefix + route.path, (c) => answer(c, site, route));
  }
  for (const prefix of [API, `${API}/workspaces/:workspace`]) {
    app.all(`${prefix}/operations/:name`, (c) => {
      const name = requireServed(c.req.param('name') ?? '');
      throw new TaskgateError('usage_error', `Call ${name} with POST ${API}/operations/${name}.`);
    });
  }
}

async function answer(c: Exchange, site: Site, route: Route): Promise<Response> {
  const input = await readInput(c, route);
  const notices = new Notices();
  const output = await dispatch(site, route.operation, input, {
    ...{ caller: c.var.caller, stillValid: c.var.stillValid, workspace: c.req.param('workspace') },
    ...{ signal: c.req.raw.signal, report: notices.add },
  });
  if (notices.lines.length > 0)
    c.env.outgoing.setHeader('Taskgate-Notices', encodeURIComponent(JSON.stringify(notices.lines)));
  const created = route.operation.endsWith('_create') && !(output as { reused?: boolean }).reused;
  return jsonResponse(c, created ? 201 : 200, output);
}
