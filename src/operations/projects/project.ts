import * as z from 'zod/mini';
import { described } from '../../core/schema.ts';

const text = z.string();

export const project = described(z.string(), "the project's slug");

export const Project = z.object({
  slug: text,
  path: text,
  title: text,
  status: text,
  workflow: z.nullable(z.literal('delivery')),
  summary: text,
});
