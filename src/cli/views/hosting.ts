import type { OutputOf } from '../../operations/table.ts';
import { table } from './table.ts';

type User = OutputOf<'user_revoke'>;
type Workspace = OutputOf<'workspace_archive'>;

/** The token alone, so that a script can take it. */
export function tokenView({ token }: { token: string }): string {
  return token;
}

export function userView({ name, role, kind, email, revoked }: User): string {
  return `${name}: ${[role, kind, email, revoked && 'revoked'].filter(Boolean).join(', ')}`;
}

export function usersView(users: User[]): string {
  return users.map(userView).join('\n') || 'No users. Add one with `taskgate user add NAME --role admin`.';
}

export function workspaceView({ name, root, archived, continuous_drain }: Workspace): string {
  const drain = continuous_drain && `continuous drain, ${continuous_drain} at a time`;
  return `${name}: ${[root, archived && 'archived', drain].filter(Boolean).join(', ')}`;
}

export function workspacesView(workspaces: Workspace[]): string {
  return workspaces.map(workspaceView).join('\n') || 'No workspaces. Make one with `taskgate workspace create URL`.';
}

export function trustView({ root, recorded, settings, checks, repos }: OutputOf<'workspace_trust'>): string {
  // As JSON, a command cannot hide a part of itself behind a line break or a control character.
  const lines = (items: string[]): string => items.map((item) => JSON.stringify(item)).join('\n');
  const listed = table([
    ...Object.entries(settings).map(([key, value]): [string, string] => [key, JSON.stringify(value)]),
    ["tasks' checks", lines(checks)],
    ['repositories', lines(repos)],
  ]);
  const subject = `Over MCP, agents in ${root} ${recorded ? 'can now' : 'could then'} start runs with`;
  return listed ? `${subject}:\n${listed}` : `${subject} the default settings only.`;
}
