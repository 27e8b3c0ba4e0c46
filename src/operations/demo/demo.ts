import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod/mini';
import { shellQuote } from '../../core/text.ts';
import { withoutRepositoryVariables } from '../../git/git.ts';
import { confineProblem } from '../../sandbox/confine.ts';
import { createTasks } from '../../tasks/create.ts';
import { start } from '../drain/start.ts';
import { defineOperation } from '../operation.ts';

const TASKS = [
  { title: 'Add total(), right to the cent' },
  { title: 'Add discounted()', blocked_by: [1] },
  { title: 'Add formatted()', blocked_by: [1] },
  { title: 'Add receipt(), using all three', blocked_by: [2, 3] },
];

export const demo = defineOperation({
  input: z.strictObject({}),
  output: start.output,
  async run(_input, context) {
    const say = (text: string): void => context.report?.({ kind: 'event', text });
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'taskgate-demo-')));
    const shop = join(dir, 'shop');
    const canConfine = !confineProblem();
    // That variable would put a real agent, and its bill, in the scripted author's place.
    const { TASK_AGENT_CHILD_RUNNER, ...env } = withoutRepositoryVariables(context.env);
    cpSync(join(dirname(import.meta.filename), 'demo'), dir, { recursive: true });
    writeFileSync(join(shop, 'taskgate.yaml'), settings(dir, canConfine));
    commitAll(shop, env);

    say('A demo with scripted agents: no model is called and nothing is spent. The engine is the real one.');
    if (!canConfine) say('No sandbox can start here, so the two scripts run with `sandbox: none`.');
    say(`To look around afterwards: cd ${shellQuote(shop)}, then \`git log\` or \`taskgate logs 1\`\n`);
    await createTasks({ root: shop }, () => TASKS, context.actor);
    return start.run({ concurrency: 2 }, { ...context, env, cwd: shop, root: shop });
  },
});

function settings(dir: string, canConfine: boolean): string {
  const agent = (role: string): object => ({
    command: [process.execPath, join(dir, 'agents', `${role}.mjs`)],
    family: `${role}-script`,
  });
  return stringify({
    author: 'scripted-author',
    reviewer: 'scripted-reviewer',
    checks: ['node check.mjs'],
    sandbox: canConfine ? 'required' : 'none',
    agents: { 'scripted-author': agent('author'), 'scripted-reviewer': agent('reviewer') },
  });
}

/** The user's own identity, signing and hooks have no part in a demo. */
function commitAll(cwd: string, env: NodeJS.ProcessEnv): void {
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd, env, stdio: 'pipe' });
  git('init', '-q');
  const config = {
    'user.name': 'Taskgate demo',
    'user.email': 'demo@example.com',
    'commit.gpgsign': 'false',
    'core.hooksPath': '.git/hooks',
  };
  for (const entry of Object.entries(config)) git('config', ...entry);
  git('add', '-A');
  git('commit', '-qm', 'Start the shop');
}
