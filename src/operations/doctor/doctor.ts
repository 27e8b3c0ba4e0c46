import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { builtInAgents } from '../../agents/registry.ts';
import { TaskgateError } from '../../core/errors.ts';
import { confineProblem } from '../../sandbox/confine.ts';
import { findProgram } from '../../sandbox/programs.ts';
import { SETTINGS_FILE } from '../../workspace/own-files.ts';
import { readSettings, type Settings } from '../../workspace/settings.ts';
import { findWorkspace } from '../../workspace/workspace.ts';
import { defineOperation } from '../operation.ts';
import { agentChecks, pairCheck } from './agents.ts';
import { Check, versionCheck } from './check.ts';

export const doctor = defineOperation({
  input: z.strictObject({}),
  output: z.object({ ok: z.boolean(), checks: z.array(Check) }),
  async run(_input, context) {
    const { settings, check } = settingsCheck(findWorkspace(context)?.root ?? context.cwd);
    const [git, agents] = await Promise.all([gitCheck(), agentChecks(settings?.agents ?? {}, context.env)]);
    const checks = [git, check, sandboxCheck(settings), ...agents, ...(settings ? [pairCheck(settings)] : [])];
    return { ok: checks.every(({ status }) => status !== 'failed'), checks };
  },
});

function gitCheck(): Check | Promise<Check> {
  if (findProgram('git')) return versionCheck('git', 'git', '2.39');
  return {
    name: 'git',
    status: 'failed',
    detail: 'git is not on the PATH. Install it, as with `sudo apt install git`.',
  };
}

function settingsCheck(root: string): { settings?: Settings; check: Check } {
  const name = 'settings';
  const path = join(root, SETTINGS_FILE);
  try {
    const settings = readSettings({ root });
    const absent = settings.writable.filter((entry) => !existsSync(entry));
    if (absent.length > 0) {
      const detail = `\`writable\` grants only what exists. Create ${absent.join(', ')}, or correct ${path}.`;
      return { settings, check: { name, status: 'warning', detail } };
    }
    return {
      settings,
      check: { name, status: 'ok', detail: existsSync(path) ? path : `the defaults; no ${SETTINGS_FILE}` },
    };
  } catch (error) {
    if (!(error instanceof TaskgateError)) throw error;
    return { check: { name, status: 'failed', detail: error.message } };
  }
}

function sandboxCheck(settings: Settings | undefined): Check {
  const name = 'sandbox';
  if (settings?.sandbox === 'none') {
    const stuck = builtInAgents.find((agent) => agent.canReview && !agent.missing() && agent.sandboxProblem());
    const detail = stuck
      ? `\`sandbox: none\` does not free ${stuck.name}. ${stuck.sandboxProblem()}`
      : `\`sandbox: none\` is set. Remove it from ${SETTINGS_FILE} to confine checks and every agent.`;
    return { name, status: 'warning', detail };
  }
  const problem = confineProblem();
  return problem ? { name, status: 'failed', detail: problem } : { name, status: 'ok', detail: 'it starts' };
}
