import type { Caller } from '../../access/caller.ts';
import { TaskgateError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import type { Access, Entry } from '../operation.ts';
import { type OperationName, operations } from '../table.ts';

/** These are about the machine and the folder where they are typed. No server offers them. */
const TERMINAL_ONLY = ['demo', 'workspace_init', 'workspace_trust', 'push_check'];

/** These overrule the gates, so no MCP client is offered them, whoever's token it holds. */
const OVERRULING = ['task_accept', 'run_abandon'];

/** It writes nothing, but it starts the agents' programs and describes the server's account. */
const RAISED: Record<string, Access> = { doctor: 'execute' };

export function isServed(name: string): name is OperationName {
  return Object.hasOwn(operations, name) && !TERMINAL_ONLY.includes(name);
}

export function servedOperations(): OperationName[] {
  return Object.keys(operations).filter(isServed);
}

export function offeredTo(caller: Caller): OperationName[] {
  return servedOperations().filter((name) => mayCall(caller, name, accessOf(name)));
}

export function requireServed(name: string): OperationName {
  if (isServed(name)) return name;
  throw TERMINAL_ONLY.includes(name)
    ? new TaskgateError('forbidden', `No server offers ${name}. Use the command line on the machine itself.`)
    : new TaskgateError('not_found', `There is no operation "${oneLine(name, 60)}". /api/v1/me lists them.`);
}

export function accessOf(name: OperationName, input: Record<string, unknown> = {}): Access {
  const { access, executeFields = [] }: Entry = operations[name];
  const raised = access !== 'person' && executeFields.some((field) => input[field] !== undefined);
  return raised ? 'execute' : (RAISED[name] ?? access);
}

export function assertMayCall(caller: Caller, name: OperationName, input: Record<string, unknown>): Access {
  const access = accessOf(name, input);
  if (mayCall(caller, name, access)) return access;
  if (caller.role === 'admin')
    throw new TaskgateError('person_required', `${name} is for a person to decide. Ask the user to do it.`);
  const { executeFields = [] }: Entry = operations[name];
  const given = executeFields.filter((field) => input[field] !== undefined);
  const what = given.length > 0 ? `${name} with ${given.join(' or ')}` : name;
  const needed = access === 'write' ? 'a member' : 'an admin';
  throw new TaskgateError(
    'forbidden',
    `${what} needs ${needed}, and ${caller.name} is a ${caller.role}. Ask an admin.`,
  );
}

function mayCall({ role, kind, hosted, via }: Caller, name: string, access: Access): boolean {
  switch (access) {
    case 'read':
      return true;
    case 'write':
      return role !== 'reader';
    case 'execute':
      return role === 'admin';
    case 'person':
      return role === 'admin' && kind === 'person' && (via === 'rest' || (hosted && !OVERRULING.includes(name)));
  }
}
