import * as z from 'zod/mini';
import { described, optional } from '../../core/schema.ts';
import { spelling } from '../../tasks/fields.ts';

export const ref = (): z.ZodMiniUnion<readonly [z.ZodMiniString<string>, z.ZodMiniNumber<number>]> =>
  z.union([z.string(), z.number()], {
    error: ({ input }) => (input === undefined ? 'is required' : 'expected a task'),
  });

export const task = described(ref(), 'number, folder, path or uid');

export const line = (limit = 1000): z.ZodMiniString<string> => z.string().check(z.trim(), z.maxLength(limit));

export const filled = (limit = 1000): z.ZodMiniString<string> => line(limit).check(z.minLength(1, 'must not be blank'));

export const MAX_PROSE = 256 * 1024;

export const revision = optional(z.int(), 'refuse unless the task is at this revision');

export const actorName = optional(filled(200), 'who is doing this (default: TASKGATE_ACTOR, else the user)');

/** One of some words, as people spell them: `In Progress` is `in_progress`. */
export function oneOf<const Words extends readonly [string, ...string[]]>(
  words: Words,
): z.ZodMiniType<Words[number], string> {
  const respell = z.transform((value: string) => (words.includes(value) ? value : spelling(value)));
  return z.pipe(respell, z.enum(words)) as z.ZodMiniType<Words[number], string>;
}
