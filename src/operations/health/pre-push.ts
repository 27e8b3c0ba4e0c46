import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import { tryGit } from '../../git/git.ts';
import { type Repository, requireRepository } from '../../git/repository.ts';
import { Problem } from '../../health/finding.ts';
import { checkPush, type Push } from '../../health/push/check.ts';
import { readRefs, trackedIds, type Update } from '../../health/push/refs.ts';
import { findWorkspace } from '../../workspace/workspace.ts';
import { defineOperation } from '../operation.ts';

export const prePush = defineOperation({
  input: z.strictObject({
    name: optional(z.string(), "the remote's name, as git gives it to a hook"),
    url: optional(z.string(), "the remote's URL, as git gives it to a hook; the pushed refs are then read from stdin"),
    updates: optional(z.string(), 'the lines that git gives a pre-push hook'),
    remote: optional(z.string(), 'where HEAD would go (default: origin)'),
    base: optional(
      z.string(),
      'read the commits after this one (default: all that the remote lacked when last fetched)',
    ),
    repo: optional(z.string(), 'default: the current repository'),
    allow_local_artifacts: optional(z.boolean(), "let the workspace's own records through"),
    require_private_history_markers: optional(z.boolean(), 'fail if no private marker is listed'),
  }),
  output: z.object({
    ok: z.boolean(),
    remote: z.string(),
    url: z.string(),
    commits: z.int(),
    files: z.int(),
    problems: z.array(Problem),
    notices: z.array(z.string()),
  }),
  run(input, context) {
    const cwd = resolve(context.cwd, input.repo ?? '.');
    const repository = requireRepository(cwd);
    const remote = input.name ?? input.remote ?? 'origin';
    return checkPush({
      repository,
      remote,
      root: findWorkspace({ cwd: context.root ? context.cwd : cwd, root: context.root, env: context.env })?.root,
      env: context.env,
      allowLocalArtifacts: input.allow_local_artifacts,
      requireMarkers: input.require_private_history_markers,
      ...(input.updates === undefined
        ? pushOfHead(repository, remote, input.base)
        : { url: input.url, updates: parseUpdates(input.updates) }),
    });
  },
});

function parseUpdates(text: string): Update[] {
  return (text.match(/[^\r\n]+/g) ?? []).map((line, index) => {
    const [, local_ref, local_id, remote_ref, remote_id] =
      /^(.+) ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/.exec(line) ?? [];
    if (local_id && remote_ref) return { local_ref, local_id, remote_ref, remote_id };
    throw new TaskgateError(
      'validation_error',
      `Line ${index + 1} of stdin is not what git gives a pre-push hook. By hand, use \`taskgate pre-push --remote NAME\`.`,
    );
  });
}

/** By hand, nothing goes over the network. */
function pushOfHead(
  repository: Repository,
  remote: string,
  base?: string,
): Pick<Push, 'updates' | 'published' | 'refs'> {
  const commitOf = (name: string): string =>
    tryGit(repository, ['rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`]).stdout.trim();
  const refs = readRefs(repository);
  const local_id = refs.ids.get(refs.current ?? '') ?? commitOf('HEAD');
  const published = base === undefined ? trackedIds(refs, remote) : [commitOf(base)];
  if (published.includes(''))
    throw new TaskgateError(
      'validation_error',
      `--base "${base}" is no commit in ${repository.worktree}. See \`git log\`.`,
    );
  return { refs, published, updates: local_id ? [{ local_id, remote_ref: refs.current ?? 'refs/heads/HEAD' }] : [] };
}
