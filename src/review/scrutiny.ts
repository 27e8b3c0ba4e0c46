import { readFileSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import { isWithin } from '../git/repository.ts';
import { withFile } from '../store/read.ts';
import type { TaskLocation } from '../tasks/task.ts';

/** What a person asked of the review beyond the criteria. Once asked, it is asked of every round until completion. */
export const Scrutiny = z.object({
  /** Exercise the product as this file, relative to the task, describes. */
  packet: z.optional(z.object({ path: z.string(), digest: z.string() })),
  /** Judge each hard constraint and forbidden substitution by itself. */
  constraints: z.optional(z.boolean()),
});
export type Scrutiny = z.output<typeof Scrutiny>;

type Packet = NonNullable<Scrutiny['packet']>;

export function bindPacket(task: TaskLocation, named: string, cwd: string): Packet {
  const home = realpathSync.native(task.dir);
  const path = unlessMissing(() => realpathSync.native(resolve(cwd, named)));
  const content = path && isWithin(home, path) ? withFile(path, (fd) => readFileSync(fd)) : undefined;
  if (path && content?.toString().trim()) return { path: relative(home, path), digest: digest(content) };
  throw new TaskgateError(
    'validation_error',
    `The packet must be a file with some text, inside ${home}. ${named} is not.`,
  );
}

/** The packet's path, if it still is what the person named. */
export function packetFile(task: TaskLocation, packet: Packet): string {
  if (bindPacket(task, packet.path, task.dir).digest === packet.digest) return resolve(task.dir, packet.path);
  const message = `${packet.path} has changed. Name it again: \`taskgate product-review ${task.id} --packet FILE\`.`;
  throw new TaskgateError('validation_error', message);
}

/** Names what was asked for and a round did not judge. */
export function leftUnjudged(asked: Scrutiny | undefined, judged: Scrutiny | undefined): string | undefined {
  if (asked?.packet && asked.packet.digest !== judged?.packet?.digest) return 'the product against this packet';
  return asked?.constraints && !judged?.constraints ? 'each hard constraint and forbidden substitution' : undefined;
}

/** Constraints become criteria, so each needs a status and evidence like any other. */
export function constraintCriteria(
  asked: Scrutiny | undefined,
  { constraints, forbidden }: { constraints: string[]; forbidden: string[] },
): { id: string; text: string }[] {
  if (!asked?.constraints) return [];
  return [
    ...constraints.map((text, index) => ({ id: `h${index + 1}`, text: `This holds: ${text}` })),
    ...forbidden.map((text, index) => ({ id: `s${index + 1}`, text: `This is absent: ${text}` })),
  ];
}
