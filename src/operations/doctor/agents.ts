import type { Agent } from '../../agents/agent.ts';
import { userSettings } from '../../agents/claude/settings.ts';
import { mcpServers } from '../../agents/codex/profile.ts';
import { cursorProgram } from '../../agents/cursor/cursor.ts';
import { builtInAgents, findAgent } from '../../agents/registry.ts';
import { TaskgateError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { assuranceFromSettings } from '../../review/assurance.ts';
import { chooseReviewer } from '../../runs/launch/casting.ts';
import { places } from '../../sandbox/home.ts';
import type { Settings } from '../../workspace/settings.ts';
import { type Check, versionCheck } from './check.ts';

export const TESTED_VERSIONS = { codex: '0.177.4', claude: '2.1.358' };

export function agentChecks(declared: Settings['agents'], env: NodeJS.ProcessEnv): Promise<Check[]> {
  return Promise.all(allAgents(declared).map((agent) => agentCheck(agent, env)));
}

/** Whether a launch could bind an author and a reviewer as the settings ask. */
export function pairCheck(settings: Settings): Check {
  const { agents, author } = settings;
  try {
    const authors = author ? [findAgent(author, agents)] : allAgents(agents).filter((agent) => !agent.missing());
    const checks = authors.map((agent) => pairedWith(agent, settings));
    const none = failed('No agent is installed. Install Codex and Claude Code.');
    return checks.find(({ status }) => status === 'ok') ?? checks[0] ?? none;
  } catch (error) {
    return refused(error);
  }
}

function pairedWith(author: Agent, settings: Settings): Check {
  const absent = author.missing();
  if (absent) return failed(absent);
  const casting = {
    settings,
    env: {},
    flags: {},
    contractReviewer: undefined,
    bindings: [],
    earlierSettings: undefined,
  };
  try {
    const { pair, assurance_strategy } = chooseReviewer(casting, author, assuranceFromSettings(settings));
    const review = pair.reviewer_runner ? ` and ${pair.reviewer_runner} can review` : ', with no reviewer';
    return { name: 'review', status: 'ok', detail: `${author.name} can author${review} (${assurance_strategy})` };
  } catch (error) {
    return refused(error);
  }
}

function refused(error: unknown): Check {
  if (error instanceof TaskgateError) return failed(error.message);
  throw error;
}

function failed(detail: string): Check {
  return { name: 'review', status: 'failed', detail: oneLine(detail, 1000) };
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
