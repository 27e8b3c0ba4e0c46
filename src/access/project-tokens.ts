import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../core/ids.ts';
import { makeStateDir } from '../workspace/cache.ts';
import { STATE_DIR } from '../workspace/own-files.ts';
import { Register } from './register.ts';
import { newToken } from './tokens.ts';

/** `grants` maps a grant's digest to the identity of the one task that it opens. */
const Lock = z.object({ token_digest: z.string(), grants: z.record(z.string(), z.string()) });
export type Lock = z.output<typeof Lock>;

const register = new Register(Lock);
const locksPath = (root: string): string => join(root, STATE_DIR, 'project-tokens.json');

/** The projects that have a token, by slug. */
export function projectLocks(root: string): ReadonlyMap<string, Lock> {
  return register.read(locksPath(root));
}

/** Gives a project a new token. The old one and all its grants stop working. */
export async function issueProjectToken(root: string, slug: string): Promise<string> {
  const token = newToken('project');
  await updateLocks(root, (locks) => locks.set(slug, { token_digest: digest(token), grants: {} }));
  return token;
}

export async function removeProjectToken(root: string, slug: string): Promise<void> {
  if (projectLocks(root).has(slug)) await updateLocks(root, (locks) => locks.delete(slug));
}

export async function issueGrant(root: string, slugs: string[], task: GrantedTask): Promise<string> {
  const token = newToken('grant');
  await updateLocks(root, (locks) => {
    for (const [slug, { grants }] of locks) if (slugs.includes(slug)) grants[digest(token)] = identityOf(task);
  });
  return token;
}

/** Whether one of the tokens is the project's or, where a task is given, a grant for that task. */
export function opens({ token_digest, grants }: Lock, tokens: string[], task?: GrantedTask): boolean {
  return tokens.map(digest).some((given) => given === token_digest || (task && grants[given] === identityOf(task)));
}

type GrantedTask = { id: number; uid?: string | null | undefined };

/** A number can pass to another task after a merge, and a uid cannot. */
function identityOf({ id, uid }: GrantedTask): string {
  return uid ?? `${id}`;
}

function updateLocks(root: string, change: (locks: Map<string, Lock>) => unknown): Promise<unknown> {
  makeStateDir(root);
  return register.update(locksPath(root), change);
}
