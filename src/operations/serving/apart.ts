import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json, text } from 'node:stream/consumers';
import { asTaskgateError, type ErrorCode, TaskgateError } from '../../core/errors.ts';
import { parseObject } from '../../store/lines.ts';
import type { Context } from '../operation.ts';
import { callOperation, type OperationName } from '../table.ts';
import type { Call } from './call.ts';
import { assertPlanConfined } from './confinement.ts';

/** The word that makes the command do one call for a server. It is not for users. */
const CALL_COMMAND = '_call';

type Assignment = { root: string; actor: string; name: OperationName; input: object; vetted: boolean };

/**
 * For an operation that supervises an agent in the calling process. That must not be the server: stopping the run would
 * signal it, and killing it would lose the run.
 */
export async function callApart({ name, input, root, context }: Call): Promise<unknown> {
  const { cwd, env, actor, signal = new AbortController().signal } = context;
  const child = spawn(process.execPath, [import.meta.filename, CALL_COMMAND], {
    ...{ cwd, env, detached: true },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(child, 'spawn');
  child.unref();
  child.stdin
    .on('error', () => {})
    .end(JSON.stringify({ name, input, root, actor, vetted: !!context.vet } satisfies Assignment));
  const printed = await Promise.race([text(child.stdout), once(signal, 'abort').then(() => undefined)]);
  child.stdout.destroy();
  if (printed === undefined)
    throw new TaskgateError('wait_timeout', `${name} goes on in the background. Follow it with run_wait.`);
  const { output, error_code, message, ...details } = parseObject(printed) ?? {};
  if (output) return output;
  throw new TaskgateError(
    (error_code as ErrorCode) ?? 'watcher_failed',
    `${message ?? `${name} died. Try it again.`}`,
    details,
  );
}

export async function callMain(contextIn: (root: string | undefined) => Context): Promise<object> {
  try {
    const { name, input, root, actor, vetted } = (await json(process.stdin)) as Assignment;
    const context: Context = Object.assign(contextIn(root), { actor });
    if (vetted) context.vet = (plan) => assertPlanConfined({ root, context }, plan);
    return { output: await callOperation(name, input, context) };
  } catch (error) {
    return asTaskgateError(error).toJSON();
  }
}
