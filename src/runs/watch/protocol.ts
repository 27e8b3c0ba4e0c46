import * as z from 'zod/mini';
import { Boundary, Plan } from '../records/launch.ts';

/** The word that makes the command a watcher. It is not for users. */
export const WATCHER_COMMAND = '_watch';

/** What the launcher sends on the watcher's stdin. It writes nothing to the task itself. */
export const Assignment = z.object({
  root: z.string(),
  folder: z.string(),
  plan: Plan,
  boundary: Boundary,
  reattaching: z.boolean(),
  destination: z.nullish(z.string()),
});
export type Assignment = z.output<typeof Assignment>;

/** What the watcher says on stdout, a line each, for as long as anyone listens. */
export const Reply = z.discriminatedUnion('reply', [
  z.object({ reply: z.literal('awake') }),
  z.object({ reply: z.literal('under_way') }),
  z.object({ reply: z.literal('ended') }),
  z.object({ reply: z.literal('error'), error: z.looseObject({ error_code: z.string(), message: z.string() }) }),
]);
export type Reply = z.input<typeof Reply>;
