import type { Tool } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import { isOpenField } from '../operations/serving/fields.ts';
import { accessOf, offeredTo } from '../operations/serving/permissions.ts';
import { inputSchema, type JsonSchema } from '../operations/serving/schemas.ts';
import { loadOperation, type OperationName, operations } from '../operations/table.ts';

export const TOOL_SETS = ['default', 'all'] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

/** What a working agent needs. Every tool's definition is paid for in each of its requests, so the rest is left out. */
const DEFAULT_TOOLS: Partial<Record<OperationName, string>> = {
  task_list: 'status project labels search offset',
  task_get: 'task',
  task_create:
    'title summary criteria checks after parent priority projects discovered_from idempotency_key project_token',
  task_claim: 'task as repos family project_token',
  task_add_note: 'task text project_token',
  task_transition: 'task to_state reason from_state revision project_token',
  task_submit: 'task base family project_token',
  run_start: 'task project_token',
  run_wait: 'task',
};

/** Accepted, but not worth their room in a list. */
const UNLISTED = /^(as|trips?|creator|estimate|number|due_by|owner_type|slug|resolution|with_\w+)$/;

/** Fields whose name says it all. */
const UNDESCRIBED = /^(task|title|status|project|labels|offset|project_token)$/;

export async function listTools(caller: Caller, set: ToolSet): Promise<Tool[]> {
  // The board's reads are shaped for its pages, and an agent has other tools for the same facts.
  const names = offeredTo(caller).filter((name) => (set === 'all' ? !name.startsWith('board_') : DEFAULT_TOOLS[name]));
  const tools = await Promise.all(names.map((name) => tool(name, set)));
  return tools.filter((each) => each !== undefined);
}

/** There is none for an operation that needs a field which no MCP client may give. */
async function tool(name: OperationName, set: ToolSet): Promise<Tool | undefined> {
  const { properties, required } = await inputSchema(name);
  const { shape } = (await loadOperation(name)).input;
  const [usual, access] = [DEFAULT_TOOLS[name]?.split(' ') ?? [], accessOf(name)];
  const isOpen = (field: string): boolean =>
    shape[field] ? isOpenField(field, shape[field], access) : 'task' in shape || 'project' in shape;
  if (required?.some((field) => !isOpen(field))) return undefined;
  const isListed = (field: string): boolean =>
    [...usual, ...(required ?? [])].includes(field) || (set === 'all' && !UNLISTED.test(field) && isOpen(field));
  const fields = Object.entries(properties)
    .filter(([field]) => isListed(field))
    .map(([field, schema]) => {
      const isUnusual = field === 'task' && !schema.description?.startsWith('number');
      const isDescribed = set === 'default' && (isUnusual || !UNDESCRIBED.test(field));
      return [field, { ...outline(schema, set), ...(isDescribed && { description: schema.description }) }];
    });
  return {
    name,
    description: operations[name].summary,
    inputSchema: { type: 'object', properties: Object.fromEntries(fields), required },
    ...(access === 'read' && { annotations: { readOnlyHint: true } }),
  };
}

/** The type and the choices. Lengths and patterns are still enforced, and an error names them. */
function outline({ type, enum: choices, items, anyOf }: JsonSchema, set: ToolSet): JsonSchema {
  if (choices) return { type, enum: choices.filter((choice) => choice !== '') };
  const types = type ?? anyOf?.flatMap((option) => option.type ?? []);
  // A task is a number or a name, and nearly every tool takes one.
  if (Array.isArray(types) && set === 'all') return {};
  return { type: types as never, items: items && outline(items as JsonSchema, set) };
}
