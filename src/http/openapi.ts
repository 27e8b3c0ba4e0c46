import { accessOf } from '../operations/serving/permissions.ts';
import { inputSchema, outputSchema } from '../operations/serving/schemas.ts';
import { operations } from '../operations/table.ts';
import { API, type Route, routes } from './routes.ts';

const WHO = { read: 'any role', write: 'a member', execute: 'an admin', person: 'an admin who is a person' };

const json = (schema: object): object => ({ content: { 'application/json': { schema } } });
const named = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

const ERROR = {
  type: 'object',
  properties: { error_code: { type: 'string' }, message: { type: 'string' } },
  required: ['error_code', 'message'],
};

const EVENTS = {
  operationId: 'events',
  summary: 'Follow every change, as server-sent events',
  parameters: [{ name: 'Last-Event-ID', in: 'header', schema: { type: 'string' } }],
  responses: { 200: { description: 'The stream', content: { 'text/event-stream': { schema: { type: 'string' } } } } },
};

export async function openApiDocument(): Promise<object> {
  const paths: Record<string, Record<string, object>> = { '/events': { get: EVENTS } };
  const schemas: Record<string, object> = { error: ERROR };
  for (const route of routes()) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: await describe(route) };
    schemas[route.operation] ??= await outputSchema(route.operation);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Taskgate', version: TASKGATE_VERSION },
    servers: [
      { url: API, description: 'The default workspace' },
      { url: `${API}/workspaces/{workspace}`, variables: { workspace: { default: 'name' } } },
    ],
    security: [{ bearer: [] }],
    paths,
    components: { schemas, securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
  };
}

async function describe({ method, path, operation, serverWide }: Route): Promise<object> {
  const { properties, required = [] } = await inputSchema(operation);
  const inPath = (field: string): boolean => path.split('/').includes(`:${field}`);
  const isParameter = (field: string): boolean => inPath(field) || method === 'GET' || method === 'DELETE';
  const fields = Object.entries(properties);
  const body = {
    type: 'object',
    properties: Object.fromEntries(fields.filter(([field]) => !isParameter(field))),
    required: required.filter((field) => !isParameter(field)),
    additionalProperties: false,
  };
  const result = { description: 'The result', ...json(named(operation)) };
  return {
    operationId:
      method === 'POST' && path.startsWith('/operations/')
        ? operation
        : `${method}${path}`.toLowerCase().replace(/\W+/g, '_'),
    summary: operations[operation].summary,
    description: `Needs ${WHO[accessOf(operation)]}.`,
    ...(serverWide && { servers: [{ url: API }] }),
    parameters: fields
      .filter(([name]) => isParameter(name))
      .map(([name, schema]) => ({
        ...{ name, schema, in: inPath(name) ? 'path' : 'query' },
        required: inPath(name) || required.includes(name),
      })),
    ...(Object.keys(body.properties).length > 0 && {
      requestBody: { required: body.required.length > 0, ...json(body) },
    }),
    responses: {
      200: result,
      ...(operation.endsWith('_create') && { 201: result }),
      default: { description: 'A refusal or a failure', ...json(named('error')) },
    },
  };
}
