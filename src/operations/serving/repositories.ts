import { resolve } from 'node:path';
import { notTrusted, readTrust } from '../../access/trust.ts';
import { oneLine, shellQuote } from '../../core/text.ts';
import { findRepository, isWithin, type Repository } from '../../git/repository.ts';
import type { Call } from './call.ts';

/**
 * A repository that a confined caller may name: the workspace's, the one that the server was started in, one inside the
 * workspace, or one that a person has trusted. Any other path gets one answer, whether or not it exists.
 */
export function requireOwnRepository({ root, context }: Pick<Call, 'root' | 'context'>, dir: string): Repository {
  const path = resolve(context.cwd, dir.trim());
  const repository = repositoryAt(path);
  if (repository) {
    const { worktree, git_dir, common_dir } = repository;
    if ([worktree, git_dir, common_dir].every((part) => isWithin(root, part))) return repository;
    const known = [root, context.cwd, ...readTrust(root).repos].map(repositoryAt);
    if (known.some((other) => other?.common_dir === common_dir)) return repository;
  }
  const shown = oneLine(path);
  throw notTrusted(root, `${shown} is not one of this workspace's repositories.`, ` --repo ${shellQuote(shown)}`);
}

/** Why a path could not be read would tell the caller about the server's files. */
function repositoryAt(path: string): Repository | undefined {
  try {
    return findRepository(path);
  } catch {
    return undefined;
  }
}
