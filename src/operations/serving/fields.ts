import type * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import type { Access } from '../operation.ts';

// What a confined caller may pass. These are lists of what is allowed, so a field that is added to an operation is
// closed to such callers until someone has decided that it is harmless.

const words = (text: string): string[] => text.split(/\s+/);

/** Allowed, but `assertConfined` looks at their values. */
const EXAMINED = words('repo repos checks sandbox_mode model reviewer_model base branch');

/** Text that is only stored, or looked up in the workspace. */
const BACKLOG_TEXT = words(`task title summary criteria slug parent after blocker blocked_by discovered_from project
  projects trip trips paths type labels remove_labels assignee next_action due due_by estimate idempotency_key as creator
  claimed_by stage search words since until name detail reason resolution from_state to_state text target status
  timeout family gate evidence drain`);

/** Choices that leave a started command in its sandbox, and those of the operations that only a person may call. */
const LAUNCH_CHOICES = words(`task project labels drain runner reviewer_runner family dry_run detach isolate land watch
  concurrency max_tasks max_waves max_time max_tokens max_cost_usd allow_empty_tasks reason workspace restore name role
  email agent packet`);

/** In a query or a change to the backlog, a field that cannot hold free text needs no listing. */
export function isOpenField(field: string, schema: z.core.$ZodType, access: Access): boolean {
  if (EXAMINED.includes(field)) return true;
  if (access === 'execute' || access === 'person') return LAUNCH_CHOICES.includes(field);
  return BACKLOG_TEXT.includes(field) || !holdsText(schema);
}

export function assertOpenFields(input: object, shape: z.core.$ZodShape, access: Access): void {
  for (const field of Object.keys(input)) {
    // An unknown field is for the operation's own schema to refuse.
    const schema = Object.hasOwn(shape, field) ? shape[field] : undefined;
    if (schema && !isOpenField(field, schema, access)) throw closed(field);
  }
}

export function closed(what: string): TaskgateError {
  return new TaskgateError(
    'forbidden',
    `${what} could reach outside the sandbox or the workspace, so only a person who is an admin may give it, and not over MCP. Leave it out.`,
  );
}

function holdsText(schema: z.core.$ZodType): boolean {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return holdsText(def.innerType);
  if (def.type === 'array') return holdsText(def.element);
  if (def.type === 'pipe') return holdsText(def.out);
  return !['boolean', 'number', 'enum', 'literal'].includes(def.type);
}
