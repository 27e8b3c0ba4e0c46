import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { newToken } from '../access/tokens.ts';
import { readUsers } from '../access/users.ts';
import { type Hosted, hostedWorkspaces } from '../access/workspaces.ts';
import { withoutAgentMarkers } from '../agents/caller.ts';
import { hasCode, TaskgateError } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import type { Context } from '../operations/operation.ts';
import { buildApp } from './app.ts';
import { Feed } from './events/feed.ts';
import { LIMITS } from './limits.ts';
import { OneTimeLinks } from './one-time-link.ts';
import { hostName, LOOPBACK_HOSTS } from './origin.ts';
import { rootsFrom, type Sources } from './roots.ts';
import type { Site } from './site.ts';

export const DEFAULT_PORT = 7420;

export type ServeOptions = Sources & { port?: number; host?: string; allowHost?: string[] };

export type Serving = {
  url: string;
  /** Only a server with no users has one. */
  token: string | undefined;
  site: Site;
  close(): Promise<void>;
};

export async function startServer(options: ServeOptions, context: Context): Promise<Serving> {
  const { host = '127.0.0.1', port = DEFAULT_PORT } = options;
  const address = isIPv6(host) ? `[${host}]` : host.toLowerCase();
  const hosted = readUsers().length > 0;
  if (!hosted && !LOOPBACK_HOSTS.includes(address)) {
    throw new TaskgateError(
      'forbidden',
      `Listening on "${host}" needs users, and there are none. Add one with \`taskgate user add NAME --role admin\`.`,
    );
  }
  const roots = rootsFrom(options, context);
  const workspaces = (): Hosted[] => hostedWorkspaces(roots());
  if (!hosted && !options.discover && workspaces().length === 0) {
    throw new TaskgateError(
      'workspace_not_found',
      `${context.cwd} is in no workspace and no git repository. Name one with --workspace DIR, or run \`taskgate init\`.`,
    );
  }

  const token = hosted ? undefined : linkToken(context.env);
  const added = [...(options.allowHost ?? []), context.env.TASKGATE_ALLOWED_HOSTS ?? ''];
  const site: Site = {
    env: serverEnvironment(context.env),
    hosts: [...ownAddresses(address), ...added.flatMap(hostsIn)],
    link: token ? { digest: digest(token), name: context.actor } : undefined,
    workspaces,
    feed: new Feed(workspaces),
    oneTime: new OneTimeLinks(),
  };
  const server = createServer(
    {
      headersTimeout: LIMITS.headersSeconds * 1000,
      requestTimeout: LIMITS.bodySeconds * 1000,
      connectionsCheckingInterval: 1000,
    },
    getRequestListener(buildApp(site).fetch),
  );
  server.maxConnections = LIMITS.connections;
  await listen(server, host, port);
  site.feed.start();
  const { cwd, actor, report } = context;
  if (workspaces().some(({ continuous_drain }) => continuous_drain)) {
    const { resumeContinuousDrains } = await import('../operations/hosting/continuous-drain.ts');
    await resumeContinuousDrains({ cwd, actor, report, env: site.env, listed: workspaces });
  }
  return {
    ...{ token, site, url: `http://${address}:${(server.address() as AddressInfo).port}` },
    async close() {
      site.feed.close();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** It is never written down, because an agent that could read it could act as the person. */
function linkToken({ TASKGATE_SERVE_TOKEN: chosen }: NodeJS.ProcessEnv): string {
  if (!chosen) return newToken('link');
  if (/^[\w.~-]{20,200}$/.test(chosen)) return chosen;
  throw new TaskgateError('usage_error', 'TASKGATE_SERVE_TOKEN must be 20 to 200 letters, digits or any of . _ ~ -');
}

/** Who is calling is told by the token, and not by who started the server. Nothing that it starts may learn a token. */
function serverEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const own = /^TASKGATE_(ROLE|URL|(\w+_)?TOKEN)$|^(TASK_AGENT|TASKS_INDEX)_ROOT$/;
  return Object.fromEntries(Object.entries(withoutAgentMarkers(env)).filter(([name]) => !own.test(name)));
}

function ownAddresses(address: string): string[] {
  if (address !== '0.0.0.0' && address !== '[::]') return [address];
  const all = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return [address, ...all.map(({ address, family }) => (family === 'IPv6' ? `[${address}]` : address))];
}

/** People paste a whole address where a name is asked for. */
function hostsIn(text: string): string[] {
  return text.split(/[\s,]+/).flatMap((name) => hostName(name.replace(/^https?:\/\/|\/.*$/gi, '')) || []);
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = hasCode(error, 'EADDRINUSE') ? 'it is in use' : (error as Error).message;
    throw new TaskgateError(
      'cannot_listen',
      `Cannot listen on ${host} port ${port}: ${cause}. Choose another with --port or --host.`,
    );
  }
}
