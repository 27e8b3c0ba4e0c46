import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Caller } from '../access/caller.ts';
import type { Hosted } from '../access/workspaces.ts';
import type { Feed } from './events/feed.ts';
import type { OneTimeLinks } from './one-time-link.ts';

/** What the routes share. */
export type Site = {
  /** The environment that operations are given. */
  env: NodeJS.ProcessEnv;
  /** Host names beyond the loopback ones. */
  hosts: string[];
  /** The printed link's token, and whom it stands for. A server that has users prints none. */
  link: { digest: string; name: string } | undefined;
  workspaces(): Hosted[];
  feed: Feed;
  oneTime: OneTimeLinks;
};

export type Env = {
  Bindings: HttpBindings;
  Variables: {
    caller: Caller;
    /** Whether the token still stands for the same caller in the same role. */
    stillValid: () => boolean;
  };
};

export type Exchange = Context<Env>;
