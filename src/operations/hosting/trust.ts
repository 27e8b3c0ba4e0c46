import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { readTrust, sensitiveSettings, Trust, writeTrust } from '../../access/trust.ts';
import { readContract } from '../../completion/contract.ts';
import { optional } from '../../core/schema.ts';
import { requireRepository } from '../../git/repository.ts';
import { isOpen } from '../../tasks/fields.ts';
import { allRows } from '../../tasks/rows.ts';
import { locate, readTask } from '../../tasks/task.ts';
import { readSettings } from '../../workspace/settings.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { filled } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { assertPerson } from '../runs/ending.ts';

export const trust = defineOperation({
  input: z.strictObject({
    repos: optional(z.array(filled(4096)), 'a repository outside the workspace that agents may start runs in'),
    dry_run: optional(z.boolean(), 'show what would be trusted, and record nothing'),
    revoke: optional(z.boolean(), 'withdraw all trust from this workspace'),
  }),
  output: z.extend(Trust, { root: z.string(), recorded: z.boolean() }),
  async run({ repos = [], dry_run, revoke }, context) {
    const { root } = workspaceOrNew(context);
    const named = repos.map((dir) => requireRepository(resolve(context.cwd, dir)).worktree);
    const trusted = revoke ? undefined : present(root, named);
    if (!dry_run && !revoke) assertPerson(context);
    if (!dry_run) await writeTrust(root, trusted);
    return { root, recorded: !dry_run, ...(trusted ?? { settings: {}, checks: [], repos: [] }) };
  },
});

function present(root: string, repos: string[]): Trust {
  const settings = readSettings({ root });
  const unconfined = settings.sandbox === 'none' ? allRows({ root }) : [];
  const checks = unconfined
    .filter(({ status, problem }) => isOpen(status) && !problem)
    .flatMap(({ slug }) => readContract(readTask(locate(root, slug)), []).checks);
  return {
    settings: sensitiveSettings(settings),
    checks: [...new Set(checks)],
    repos: [...new Set([...readTrust(root).repos, ...repos])],
  };
}
