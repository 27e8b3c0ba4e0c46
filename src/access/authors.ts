import { join } from 'node:path';
import * as z from 'zod/mini';
import { makeStateDir } from '../workspace/cache.ts';
import { STATE_DIR } from '../workspace/own-files.ts';
import { Register } from './register.ts';
import { readUsers } from './users.ts';

const register = new Register(z.string());

/** Tells a workspace how to sign its users' work: a landed commit is authored as the task's creator. */
export async function recordAuthors(root: string): Promise<void> {
  const path = join(root, STATE_DIR, 'authors.json');
  const known = register.read(path);
  const changed = readUsers()
    .map(({ name, email }) => [name, email ? `${name} <${email}>` : undefined] as const)
    .filter(([name, author]) => known.get(name) !== author);
  if (changed.length === 0) return;
  makeStateDir(root);
  await register.update(path, (authors) => {
    for (const [name, author] of changed) author ? authors.set(name, author) : authors.delete(name);
  });
}
