import type * as z from 'zod/mini';
import { recordAuthors } from '../../access/authors.ts';
import { type Caller, isUnconfined } from '../../access/caller.ts';
import { TaskgateError } from '../../core/errors.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import type { Context, Entry } from '../operation.ts';
import { callOperation, loadOperation, type OperationName, operations } from '../table.ts';
import { assertOpenFields } from './fields.ts';
import { accessOf, assertMayCall } from './permissions.ts';
import { assertProjectsOpen, claimNextOpen } from './project-locks.ts';
import { requireOwnRepository } from './repositories.ts';
import { strings } from './subject.ts';

/** MCP clients give up on a call after a minute. */
const MAX_WAIT_SECONDS = 50;

/** It reads whichever file taskgate.yaml names. */
const READS_BY_SETTINGS = ['prompt_get'];

export type Call = {
  name: OperationName;
  input: Record<string, unknown>;
  shape: z.core.$ZodShape;
  root: string;
  caller: Caller;
  context: Context;
  projectTokens: string[];
};

/**
 * The one door from a server to the operations. Every rule about who may do what is applied here. A root that is
 * given must be a real path.
 */
export async function callAs(
  caller: Caller,
  name: OperationName,
  { project_token, ...given }: Record<string, unknown>,
  outer: Omit<Context, 'actor'>,
): Promise<unknown> {
  const access = assertMayCall(caller, name, given);
  const { serverWide }: Entry = operations[name];
  const { shape } = (await loadOperation(name)).input;
  const confined = !isUnconfined(caller);
  if (confined) assertOpenFields(given, shape, accessOf(name));
  const input = attributed(caller, name, detached(given, shape));
  const context: Context = { ...outer, actor: caller.name, caller, signal: undefined };
  if (serverWide) return callOperation(name, input, context);

  // Settled once, so that the rules and the operation cannot look at two workspaces.
  const root = context.root ?? workspaceOrNew(context).root;
  context.root = root;
  const projectTokens = strings(project_token).flatMap((tokens) => tokens.split(/[\s,]+/).filter(Boolean));
  const call: Call = { name, input, shape, root, caller, context, projectTokens };
  if (confined) for (const dir of [input.repo, input.repos].flatMap(strings)) requireOwnRepository(call, dir);
  if (confined && (startsCommands(call) || READS_BY_SETTINGS.includes(name))) {
    const { assertConfined, assertPlanConfined } = await import('./confinement.ts');
    assertConfined(call);
    context.vet = (plan) => assertPlanConfined(call, plan);
  }
  // Left open, each task's mode would come from its last launch, and that record can be rewritten while a drain runs.
  if (confined && name === 'drain_start') input.sandbox_mode ??= 'workspace-write';
  if (access === 'read') return shape.timeout || shape.follow ? bounded(call, run, outer.signal) : run(call);

  assertProjectsOpen(call);
  if (caller.hosted) await recordAuthors(root);
  if (name === 'task_decompose') return bounded(call, (await import('./apart.ts')).callApart);
  // For a task in a private checkout it follows the landing, which is detached.
  if (name === 'task_accept') return bounded(call, run);
  return name === 'task_claim' && input.task === undefined ? claimNextOpen(call) : run(call);
}

function run({ name, input, context }: Call): Promise<unknown> {
  return callOperation(name, input, context);
}

/** Storing a check starts nothing, and is judged at the launch. Landing runs checks, and a hold binds a reviewer. */
function startsCommands({ name, input }: Call): boolean {
  return ['execute', 'person'].includes(accessOf(name, name === 'task_claim' ? input : {}));
}

/** Only waiting is cut short. A change goes on to its end, whether or not its caller is still there. */
async function bounded(call: Call, wait: typeof run, left?: AbortSignal): Promise<unknown> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), MAX_WAIT_SECONDS * 1000);
  left?.addEventListener('abort', () => stop.abort(), { signal: stop.signal });
  try {
    return await wait({ ...call, context: { ...call.context, signal: stop.signal } });
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

function detached(input: Record<string, unknown>, shape: z.core.$ZodShape): Record<string, unknown> {
  if (input.foreground || input.detach === false) {
    throw new TaskgateError(
      'validation_error',
      'A server starts work detached. Leave out foreground and detach, and follow the work with run_wait.',
    );
  }
  return shape.detach ? { ...input, detach: true } : input;
}

/** A hosted user acts under no other name. Its agents tell their claims apart as `user/agent`. */
function attributed({ hosted, name: user }: Caller, name: string, input: Call['input']): Call['input'] {
  const { as } = input;
  if (!hosted || typeof as !== 'string') return input;
  const isClaimant = ['task_claim', 'task_release'].includes(name) && as !== user;
  return { ...input, as: !isClaimant ? user : as.startsWith(`${user}/`) ? as : `${user}/${as}` };
}
