import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../core/ids.ts';
import { userStateDir } from '../workspace/user-state.ts';
import { ROLES } from './caller.ts';
import { Register } from './register.ts';

export const User = z.object({
  name: z.string(),
  role: z.enum(ROLES),
  kind: z.enum(['person', 'agent']),
  email: z.nullable(z.string()),
  created_at: z.string(),
});

/** A revoked user has no token, and keeps the name so that nobody else inherits its history. */
const Stored = z.extend(User, { token_digest: z.nullable(z.string()) });
export type StoredUser = z.output<typeof Stored>;

const register = new Register(Stored);
const usersPath = (): string => join(userStateDir(), 'server/users.json');

export function readUsers(): StoredUser[] {
  return [...register.read(usersPath()).values()];
}

export function updateUsers<Result>(change: (users: Map<string, StoredUser>) => Result): Promise<Result> {
  return register.update(usersPath(), change);
}

/** Digests are compared, so the time that this takes says nothing about a token. */
export function userWithToken(token: string): StoredUser | undefined {
  const wanted = digest(token);
  return readUsers().find(({ token_digest }) => token_digest === wanted);
}
