import * as z from 'zod/mini';
import { parse } from '../core/schema.ts';
import { asBullets } from '../tasks/sections.ts';
import { cleaned } from './markdown.ts';

const scalar = z.union([z.string(), z.number()], 'expected text or a number');
const trimmed = (value: string | number): string => cleaned(`${value}`).trim();

/** An id or a title. Ids stay text, since 4.1 and 4.10 differ. */
export const required = z.pipe(
  z.pipe(z.union([z.string(), z.number()], 'is required, as text or a number'), z.transform(trimmed)),
  z.string().check(z.minLength(1, 'is empty')),
);

export const text = z.pipe(
  z.nullish(scalar),
  z.transform((value) => trimmed(value ?? '') || undefined),
);

const oneOrMany = z.nullish(z.union([scalar, z.array(z.nullable(scalar))], 'expected text or a list of text'));

/** A single value stands for a list of one. */
export const texts = z.pipe(
  oneOrMany,
  z.transform((value) =>
    [value]
      .flat()
      .map((item) => trimmed(item ?? ''))
      .filter(Boolean),
  ),
);

/** Markdown, which some tools also write as a list of points. */
export const prose = z.pipe(
  oneOrMany,
  z.transform(
    (value) =>
      (Array.isArray(value) ? asBullets(value.map((item) => `${item ?? ''}`)) : trimmed(value ?? '')) || undefined,
  ),
);

/** The fields that a reader understands, and the rest, which are kept as they are. */
export function readFields<Schema extends z.ZodMiniObject>(
  schema: Schema,
  record: unknown,
  name: string,
): [known: z.output<Schema>, rest: Record<string, unknown>] {
  const known = parse(schema, record, name, 'invalid_file');
  return [
    known,
    Object.fromEntries(Object.entries(record as object).filter(([key]) => !Object.hasOwn(schema.shape, key))),
  ];
}

export function minutes(count: string | undefined): string | undefined {
  return count && /^\d+$/.test(count) ? `${count}m` : count;
}
