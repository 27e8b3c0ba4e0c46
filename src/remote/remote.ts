import { TaskgateError } from '../core/errors.ts';

/** Another machine's `taskgate serve`. `api` has no token in it, so it can be shown. */
export type Remote = { api: string; workspace: string | null; token: string | null; via?: 'mcp' };

/** Takes a server's address, with `?workspace=NAME` for any but its default, or the link that `serve` printed. */
export function parseRemote(address: string, env: NodeJS.ProcessEnv): Remote {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new TaskgateError(
      'usage_error',
      "--remote and TASKGATE_URL take a server's address, such as https://tasks.example.com. The token goes in TASKGATE_TOKEN.",
    );
  }
  const token = url.searchParams.get('token') ?? (env.TASKGATE_TOKEN?.trim() || null);
  if (token && !/^[\w.~-]+$/.test(token))
    throw new TaskgateError(
      'unauthorized',
      'TASKGATE_TOKEN holds something other than a token. Copy it again, without quotes.',
    );
  const api = `${url.origin}${url.pathname.replace(/(\/api\/v1|\/mcp)?\/*$/, '')}/api/v1`;
  return { api, workspace: url.searchParams.get('workspace'), token };
}
