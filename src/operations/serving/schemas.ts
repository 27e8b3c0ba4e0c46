import * as z from 'zod/mini';
import type { Entry } from '../operation.ts';
import { loadOperation, type OperationName, operations } from '../table.ts';
import { accessOf } from './permissions.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;
export type InputSchema = { type: 'object'; properties: Record<string, JsonSchema>; required?: string[] };

const PROJECT_TOKEN: JsonSchema = { type: 'string', description: "the project's token, if it has one" };

const inputs = new Map<OperationName, InputSchema>();

/** An operation's input as a server takes it. */
export async function inputSchema(name: OperationName): Promise<InputSchema> {
  const known = inputs.get(name);
  if (known) return known;
  const { serverWide }: Entry = operations[name];
  const { properties, required } = jsonSchema((await loadOperation(name)).input, 'input') as InputSchema;
  const { foreground: _never, detach: _always, ...offered } = properties;
  if (accessOf(name) !== 'read' && !serverWide && name !== 'project_create') offered.project_token = PROJECT_TOKEN;
  const schema: InputSchema = { type: 'object', properties: offered, ...(required && { required }) };
  inputs.set(name, schema);
  return schema;
}

export async function outputSchema(name: OperationName): Promise<JsonSchema> {
  return jsonSchema((await loadOperation(name)).output, 'output');
}

function jsonSchema(schema: z.ZodMiniType, io: 'input' | 'output'): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return rest;
}
