import { existsSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { userDataDir } from '../../access/data-dir.ts';
import { decide, Hosted } from '../../access/workspaces.ts';
import { hasCode, TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { oneLine } from '../../core/text.ts';
import { withoutRepositoryVariables } from '../../git/git.ts';
import { makeDirectory, syncDirectory } from '../../store/write.ts';
import { filled } from '../backlog/inputs.ts';
import { type Context, defineOperation } from '../operation.ts';
import { workspacesOf } from './workspaces.ts';

const NAME = /^\w[\w.-]{0,63}$/;
const CLONE_MINUTES = 10;

export const create = defineOperation({
  input: z.strictObject({
    url: described(filled(2000), "what to clone, with the server's own git credentials"),
    name: optional(z.string(), "default: the repository's name"),
    branch: optional(filled(200), "default: the repository's own default"),
  }),
  output: Hosted,
  async run({ url, branch, name = /([^/:]+?)(\.git)?\/*$/.exec(url)?.[1] ?? '' }, context) {
    if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/@]*:[^/]*@/i.test(url)) {
      throw new TaskgateError(
        'validation_error',
        'The URL holds a credential, which every agent could then read. Give it to a git credential helper on the server, or use SSH.',
      );
    }
    if (!NAME.test(name))
      throw new TaskgateError('validation_error', 'Give the workspace a name of letters, digits, . _ and -.');
    const taken = new TaskgateError('name_taken', `A workspace named ${name} exists. Choose another name.`);
    if (workspacesOf(context).some((other) => other.name === name)) throw taken;

    const parent = join(userDataDir(), 'workspaces');
    makeDirectory(parent);
    const root = join(realpathSync(parent), name);
    // A clone appears there only when it is whole, so one that is there was made by a call that died before recording it.
    if (existsSync(root)) await assertCloneOf(root, url, taken);
    else {
      await cloneInto(root, url, branch, context).catch((error) => {
        throw hasCode(error, 'ENOTEMPTY', 'EEXIST') ? taken : error;
      });
    }
    return { ...(await decide(root, { name, url })), name, root };
  },
});

async function cloneInto(root: string, url: string, branch: string | undefined, context: Context): Promise<void> {
  const draft = mkdtempSync(join(root, '../.clone-'));
  try {
    const args = ['clone', '--quiet', '--no-local', ...(branch ? [`--branch=${branch}`] : []), '--', url, draft];
    const { failed, stderr, shortMessage } = await (await import('execa')).execa('git', args, {
      cwd: context.cwd,
      stdin: 'ignore',
      reject: false,
      timeout: CLONE_MINUTES * 60_000,
      extendEnv: false,
      // In a session of its own, ssh has no terminal to ask on.
      detached: true,
      env: {
        ...withoutRepositoryVariables(context.env),
        GIT_TERMINAL_PROMPT: '0',
        GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
      },
    });
    if (failed) {
      const cause = oneLine(stderr || shortMessage || '', 400);
      throw new TaskgateError(
        'repository_not_found',
        `git could not clone it (${cause}). Check the URL and its access.`,
      );
    }
    renameSync(draft, root);
    syncDirectory(join(root, '..'));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

async function assertCloneOf(root: string, url: string, otherwise: Error): Promise<void> {
  const args = ['config', '--file', join(root, '.git/config'), 'remote.origin.url'];
  if ((await (await import('execa')).execa('git', args, { reject: false })).stdout !== url) throw otherwise;
}
