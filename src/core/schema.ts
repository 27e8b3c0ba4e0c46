import * as z from 'zod/mini';
import englishLocale from 'zod/v4/locales/en.js';
import { type ErrorCode, TaskgateError } from './errors.ts';

/** Parses outside data, or throws an error that names `source` and each bad field. */
export function parse<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  source: string,
  code: ErrorCode = 'validation_error',
): z.output<Schema> {
  const result = schema.safeParse(value, { error: explain });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new TaskgateError(code, `${source}: ${problems.join('; ')}`);
}

/** Attaches the one line that `--help`, MCP and OpenAPI show for a field. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

export function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return described(z.optional(schema), description);
}

let english: z.core.$ZodErrorMap | undefined;

function explain(issue: z.core.$ZodRawIssue): ReturnType<z.core.$ZodErrorMap> {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'is required';
  english ??= englishLocale().localeError;
  const said = english(issue);
  // The field's name and `source` say that much already.
  return typeof said === 'string' ? said.replace(/^Invalid (input|option): /, '') : said;
}
