export const ROLES = ['admin', 'member', 'reader'] as const;
export type Role = (typeof ROLES)[number];

/** Who is on the other end of a server. */
export type Caller = {
  name: string;
  role: Role;
  kind: 'person' | 'agent';
  /** A user of a hosted server. Anyone else is the account that started the server, or its agent. */
  hosted: boolean;
  via: 'rest' | 'mcp';
};

/** Only this caller may do all that the server's account could at a terminal. An MCP client is always an agent. */
export function isUnconfined({ role, kind, via }: Caller): boolean {
  return role === 'admin' && kind === 'person' && via === 'rest';
}
