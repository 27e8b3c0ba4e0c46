import type { InputOf, OperationName, OutputOf } from '../../operations/table.ts';
import { refuseToken, session } from './session.ts';

export type { InputOf, OperationName, OutputOf };
export type Card = OutputOf<'board_task'>['card'];
export type Column = Card['column'];
export type Workspace = OutputOf<'workspace_list'>[number];

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Tokens of locked projects that were typed in this page. */
export const projectTokens = new Set<string>();

/** An operation about the whole server takes no workspace. Only a change gives `onNotice`, and may need a project's token. */
export async function call<Name extends OperationName>(
  workspace: string | undefined,
  name: Name,
  input: InputOf<Name>,
  onNotice?: (text: string) => void,
): Promise<OutputOf<Name>> {
  const scope = workspace === undefined ? '' : `/workspaces/${encodeURIComponent(workspace)}`;
  const project_token = onNotice && projectTokens.size > 0 ? [...projectTokens].join() : undefined;
  const response = await request(`${scope}/operations/${name}`, {
    method: 'POST',
    body: JSON.stringify({ ...input, project_token }),
  });
  const notices: string[] = JSON.parse(decodeURIComponent(response.headers.get('Taskgate-Notices') ?? '[]'));
  for (const text of notices) onNotice?.(text);
  return response.json();
}

export async function request(path: string, init: RequestInit): Promise<Response> {
  const { token } = session.value;
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const unreachable = new ApiError('unreachable', 'The server did not answer. Check that `taskgate serve` is running.');
  const response = await fetch(`/api/v1${path}`, { ...init, headers }).catch(() => Promise.reject(unreachable));
  if (response.ok) return response;
  if (response.status === 401) refuseToken(token);
  // A proxy answers for a server that is down, and not in JSON.
  const { error_code, message } = await response.json().catch(() => Promise.reject(unreachable));
  throw new ApiError(error_code, message);
}
