import type { Hono } from 'hono';
import type { Env } from './site.ts';

/**
 * The board's static files are served here. They need no token, so they must hold no data. Host and Origin have been
 * checked, and every path under /api/ and /mcp has been answered already.
 */
export function addBoard(app: Hono<Env>): void {
  app.get('/', (c) => c.text('Taskgate is serving. /api/v1/openapi.json describes its API.\n'));
}
