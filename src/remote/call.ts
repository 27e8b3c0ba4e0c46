import { type ErrorCode, TaskgateError } from '../core/errors.ts';
import type { Context, Entry } from '../operations/operation.ts';
import { type OperationName, operations } from '../operations/table.ts';
import type { Remote } from './remote.ts';
import { type Answer, post } from './request.ts';

/** Calls an operation on a server, and gives its result or throws its error. It never touches a local workspace. */
export async function callRemote(
  remote: Remote,
  name: OperationName,
  input: object,
  { report, signal }: Pick<Context, 'report' | 'signal'>,
): Promise<unknown> {
  const { api, workspace, token, via } = remote;
  if (!token) throw new TaskgateError('unauthorized', `${api} needs a token. Set TASKGATE_TOKEN to yours.`);
  const { serverWide, access }: Entry = operations[name];
  const scope = workspace && !serverWide ? `/workspaces/${encodeURIComponent(workspace)}` : '';
  const headers = { Authorization: `Bearer ${token}`, ...(via && { 'Taskgate-Via': via }) };
  const unreachable = (cause: string, mayHaveArrived: boolean): TaskgateError => {
    const doubt =
      mayHaveArrived && access !== 'read' ? ' The change may have been made; look before you repeat it.' : '';
    return new TaskgateError(
      'server_unreachable',
      `No answer from a Taskgate server at ${api} (${cause}).${doubt} Check the address, and that \`taskgate serve\` runs there.`,
    );
  };

  const answer = await post(`${api}${scope}/operations/${name}`, headers, JSON.stringify(input), signal);
  if ('failure' in answer) throw unreachable(answer.failure, answer.connected);
  const body = bodyOf(answer);
  if (body && answer.status < 300) {
    for (const text of JSON.parse(decodeURIComponent(`${answer.headers['taskgate-notices'] ?? '[]'}`)))
      report?.({ kind: 'event', text });
    return body;
  }
  const { error_code, message, ...details } = body ?? {};
  // The server's own advice is about a header, which this user never sees.
  if (error_code === 'unauthorized')
    throw new TaskgateError(error_code, `${api} refuses your token. Set TASKGATE_TOKEN to a current one.`);
  if (typeof error_code === 'string') throw new TaskgateError(error_code as ErrorCode, `${message}`, details);
  const { location } = answer.headers;
  throw unreachable(`HTTP ${answer.status}${location ? `, redirecting to ${location}` : ''}`, answer.status >= 500);
}

/** A proxy's error page, or another program on that port, is no answer. */
function bodyOf({ text, headers }: Answer): Record<string, unknown> | undefined {
  try {
    return headers['taskgate-version'] ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
