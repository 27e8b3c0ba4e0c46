import type { Agent } from '../../agents/agent.ts';
import { userSettings } from '../../agents/claude/settings.ts';
import { mcpServers } from '../../agents/codex/profile.ts';
import { cursorProgram } from '../../agents/cursor/cursor.ts';
import { builtInAgents, findAgent } from '../../agents/registry.ts';
import { TaskgateError } from '../../core/errors.ts';
import { places } from '../../sandbox/home.ts';
import type { Settings } from '../../workspace/settings.ts';
import { type Check, versionCheck } from './check.ts';

export const TESTED_VERSIONS = { codex: '0.177.4', claude: '2.1.358' };

export function agentChecks(declared: Settings['agents'], env: NodeJS.ProcessEnv): Promise<Check[]> {
  return Promise.all(allAgents(declared).map((agent) => agentCheck(agent, env)));
}

/** Whether an author and a reviewer can be found as the settings ask. */
export function pairCheck({ agents, author, reviewer, assurance = 'cross_provider' }: Settings): Check {
  const failed = (detail: string): Check => ({ name: 'review', status: 'failed', detail });
  const passed = (detail: string): Check => ({ name: 'review', status: 'ok', detail });
  try {
    const [named, reviewing] = [author, reviewer].map((name) => (name ? findAgent(name, agents) : undefined));
    const absent = named?.missing() ?? reviewing?.missing();
    if (absent) return failed(absent);
    if (reviewing?.canReview === false)
      return failed(`${reviewing.name} cannot review. Set \`reviewer\` to another agent.`);
    const installed = allAgents(agents).filter((agent) => !agent.missing());
    const authors = named ? [named] : installed;
    if (!authors[0]) return failed('No agent is installed. Install Codex and Claude Code.');
    if (assurance === 'live_acceptance_only')
      return passed(`${authors[0].name} can author, with no reviewer (${assurance})`);
    for (const { name, family } of authors) {
      const found = (reviewing ? [reviewing] : installed).find(
        (agent) => agent.canReview && (agent.family === family) === (assurance === 'isolated_same_provider'),
      );
      if (found) return passed(`${name} can author and ${found.name} can review (${assurance})`);
    }
    return failed(
      assurance === 'cross_provider'
        ? `No agent of another family can review ${authors[0].name}. Install one, or set \`assurance: isolated_same_provider\` in taskgate.yaml.`
        : `No agent of its own family can review ${authors[0].name}. Change \`reviewer\` or \`assurance\` in taskgate.yaml.`,
    );
  } catch (error) {
    if (error instanceof TaskgateError) return failed(error.message);
    throw error;
  }
}

function allAgents(declared: Settings['agents']): Agent[] {
  const names = new Set([...builtInAgents.map(({ name }) => name), ...Object.keys(declared)]);
  return [...names].map((name) => findAgent(name, declared));
}

async function agentCheck({ name, kind, family, missing }: Agent, env: NodeJS.ProcessEnv): Promise<Check> {
  const absent = missing();
  if (absent) return { name, status: kind === 'command' ? 'failed' : 'unused', detail: absent };
  if (kind === 'command') return { name, status: 'ok', detail: `a command agent of the family ${family}` };
  if (kind === 'cursor') return versionCheck(name, cursorProgram() ?? 'agent');
  try {
    // Every run reads the CLI's own settings.
    if (kind === 'claude') userSettings(env);
    else mcpServers(places(env).named('CODEX_HOME', '.codex'));
  } catch (error) {
    return { name, status: 'failed', detail: (error as Error).message };
  }
  return versionCheck(name, kind, TESTED_VERSIONS[kind]);
}
