import type { Hono } from 'hono';
import { newToken } from '../access/tokens.ts';
import { TaskgateError } from '../core/errors.ts';
import type { Env } from './site.ts';

const VALID_MS = 120_000;

/** Every account on the machine can read a browser's arguments, so it is given a path that leads to the link only once. */
export class OneTimeLinks {
  readonly #waiting = new Map<string, string>();

  to(link: string): string {
    const code = newToken('link');
    this.#waiting.set(code, link);
    setTimeout(() => this.#waiting.delete(code), VALID_MS).unref();
    return `/open/${code}`;
  }

  addTo(app: Hono<Env>): void {
    app.get('/open/:code', (c) => {
      const link = this.#waiting.get(c.req.param('code'));
      this.#waiting.delete(c.req.param('code'));
      if (link) return c.redirect(link);
      throw new TaskgateError(
        'unauthorized',
        'This address works only once. Use the link that `taskgate serve` printed.',
      );
    });
  }
}
