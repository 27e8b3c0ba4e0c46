import { TaskgateError } from '../core/errors.ts';
import { inputSchema, type JsonSchema } from '../operations/serving/schemas.ts';
import type { Route } from './routes.ts';
import type { Exchange } from './site.ts';

/** An operation's input is the query, the body and the path taken together. */
export async function readInput(c: Exchange, { operation, serverWide }: Route): Promise<Record<string, unknown>> {
  const { token: _token, ...query } = c.req.queries();
  const { workspace, ...path } = c.req.param() as Record<string, string>;
  const { properties } = await inputSchema(operation);
  const project_token = c.req.header('Taskgate-Project-Token');
  return {
    ...(project_token && { project_token }),
    ...Object.fromEntries(
      Object.entries(query).map(([field, values]) => [field, fromQuery(values, properties[field])]),
    ),
    ...(c.req.method === 'GET' ? {} : parseBody(await c.req.arrayBuffer())),
    ...path,
    ...(serverWide && workspace && { workspace }),
  };
}

/** Text that does not fit its field is passed on as it is, so that the operation's error names it. */
function fromQuery(values: string[], schema: JsonSchema = {}): unknown {
  if (schema.type === 'array') return values.map((value) => fromQuery([value], schema.items as JsonSchema));
  const [text = '', ...repeats] = values;
  if (repeats.length > 0) return values;
  if (schema.type === 'boolean' && /^(true|false|1|0|)$/.test(text)) return !['false', '0'].includes(text);
  return ['integer', 'number'].includes(`${schema.type}`) && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

function parseBody(bytes: ArrayBuffer): object {
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}');
  } catch (error) {
    throw new TaskgateError('validation_error', `The body is not JSON in UTF-8 (${(error as Error).message}).`);
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw new TaskgateError('validation_error', 'The body must be a JSON object, such as {"title": "A task"}.');
}
