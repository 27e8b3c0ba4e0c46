import { hasCode, TaskgateError } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import type { Context } from '../operations/operation.ts';
import { accessOf, isServed, requireServed } from '../operations/serving/permissions.ts';
import { callOperation, loadOperation, type OperationName } from '../operations/table.ts';
import { callRemote } from './call.ts';
import { parseRemote } from './remote.ts';

const FILE_FIELDS = ['path', 'file', 'assurance_config'];

/** Runs a command on the server that `--remote`, or else TASKGATE_URL, names. */
export async function callFromTerminal(
  flag: string | undefined,
  name: OperationName,
  input: Record<string, unknown>,
  context: Context,
): Promise<unknown> {
  const { env, root, report } = context;
  // Setting up this machine has nothing to do with where its backlog is.
  if (flag === undefined && (!isServed(name) || name === 'doctor')) return callOperation(name, input, context);
  if (root !== undefined)
    throw new TaskgateError('usage_error', 'Give either --root or a server (--remote, TASKGATE_URL), not both.');
  const remote = parseRemote(flag ?? env.TASKGATE_URL ?? '', env);
  const schema = (await loadOperation(requireServed(name))).input;
  if (schema.shape.detach && !input.detach && !input.dry_run)
    throw new TaskgateError('usage_error', 'A server starts work detached. Add --detach, then use `taskgate wait`.');
  if (input.follow) throw new TaskgateError('usage_error', '--follow does not work on a server. Use `taskgate wait`.');
  if (accessOf(name, input) === 'execute' && FILE_FIELDS.some((field) => input[field] !== undefined))
    throw new TaskgateError(
      'usage_error',
      'That names a file, and the server cannot see yours. Type it on the server.',
    );

  const call = (more: object): Promise<unknown> =>
    callRemote(remote, name, { ...input, ...more, project_token: env.TASKGATE_PROJECT_TOKEN }, { report });
  if (name === 'run_wait' || name === 'task_wait_unblocked')
    return waitInTurns(call, parse(schema, input, 'Invalid input').timeout as number | undefined);
  // At a terminal a project gets a token only when one is asked for, as it does without a server.
  const output = await call(name === 'project_create' ? { token: input.token ?? false } : {});
  // Here it would have been printed as it was made, so its view prints nothing.
  if (name === 'backlog_export') context.stream?.((output as { text: string }).text);
  return output;
}

/** A server ends each wait within a minute, so a longer one is made of several. */
async function waitInTurns(call: (more: object) => Promise<unknown>, seconds = Infinity): Promise<unknown> {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const timeout = `${Math.ceil(Math.min(Math.max(deadline - performance.now(), 1), 45_000))}ms`;
    const hasTime = (): boolean => performance.now() < deadline;
    try {
      const result = await call({ timeout });
      if ((result as { run?: string }).run !== 'running' || !hasTime()) return result;
    } catch (error) {
      if (!hasCode(error, 'wait_timeout') || !hasTime()) throw error;
    }
  }
}
