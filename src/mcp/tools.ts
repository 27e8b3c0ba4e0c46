import type { Tool } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import type { Operation } from '../operations/operation.ts';
import { isOpenField } from '../operations/serving/fields.ts';
import { accessOf, offeredTo } from '../operations/serving/permissions.ts';
import { inputSchema, type JsonSchema } from '../operations/serving/schemas.ts';
import { type OperationName, operations } from '../operations/table.ts';

export const TOOL_SETS = ['default', 'all'] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

/** What a working agent needs. Every tool's definition is paid for in each of its requests, so the rest is left out. */
const DEFAULT_TOOLS: Partial<Record<OperationName, string>> = {
  task_list: 'status project labels search offset',
  task_get: 'task',
  task_create:
    'title summary criteria checks after parent priority projects discovered_from idempotency_key project_token',
  task_claim: 'task as repos project_token',
  task_add_note: 'task text project_token',
  task_transition: 'task to_state reason from_state revision project_token',
  task_submit: 'task base family project_token',
  run_start: 'task project_token',
  run_wait: 'task',
};

/** The longer list names every field that is open to an agent, and describes only those of the default set. */
export function listTools(caller: Caller, set: ToolSet): Promise<Tool[]> {
  const names = offeredTo(caller).filter((name) => set === 'all' || DEFAULT_TOOLS[name]);
  return Promise.all(names.map((name) => tool(name, set)));
}

async function tool(name: OperationName, set: ToolSet): Promise<Tool> {
  const { properties, required } = await inputSchema(name);
  const { shape } = ((await operations[name].load()) as Operation).input;
  const [usual, access] = [DEFAULT_TOOLS[name]?.split(' ') ?? [], accessOf(name)];
  const isListed = (field: string): boolean =>
    usual.includes(field) ||
    (set === 'all' && field !== 'as' && (!shape[field] || isOpenField(field, shape[field], access)));
  const fields = Object.entries(properties)
    .filter(([field]) => isListed(field) || required?.includes(field))
    .map(([field, schema]) => {
      const isDescribed = set === 'default' && !SELF_EXPLAINING.includes(field);
      return [field, { ...outline(schema), ...(isDescribed && { description: schema.description }) }];
    });
  return {
    name,
    description: operations[name].summary,
    inputSchema: { type: 'object', properties: Object.fromEntries(fields), required },
    ...(access === 'read' && { annotations: { readOnlyHint: true } }),
  };
}

const SELF_EXPLAINING = ['project_token'];

/** The type and the choices. Lengths and patterns are still enforced, and an error names them. */
function outline({ type, enum: choices, items, anyOf }: JsonSchema): JsonSchema {
  const types = anyOf?.flatMap((option) => option.type ?? []);
  if (choices) return { type, enum: choices.filter((choice) => choice !== '') };
  return { type: type ?? (types as never), items: items && outline(items as JsonSchema) };
}
