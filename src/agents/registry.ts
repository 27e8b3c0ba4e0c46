import { TaskgateError } from '../core/errors.ts';
import type { Settings } from '../workspace/settings.ts';
import type { Agent, AgentKind, AgentRequest, StreamReader } from './agent.ts';
import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import { commandAgent, commandReader } from './command.ts';
import { cursor } from './cursor/cursor.ts';

const BUILT_IN = { codex, claude, cursor };

export const builtInAgents: Agent[] = Object.values(BUILT_IN);

/** A command agent in the settings takes the place of a built-in one of the same name. */
export function findAgent(name: string, commandAgents: Settings['agents']): Agent {
  const declared = Object.hasOwn(commandAgents, name) ? commandAgents[name] : undefined;
  if (declared) return commandAgent(name, declared);
  const found = name === 'agent' ? cursor : builtInAgents.find((agent) => agent.name === name);
  if (found) return found;
  const known = [...new Set([...Object.keys(BUILT_IN), ...Object.keys(commandAgents)])].join(', ');
  throw new TaskgateError(
    'validation_error',
    `There is no agent named "${name}". Choose one of ${known}, or declare it under \`agents\` in taskgate.yaml.`,
  );
}

export function streamReader(kind: AgentKind, request: Pick<AgentRequest, 'session' | 'runDir'>): StreamReader {
  return kind === 'command' ? commandReader() : BUILT_IN[kind].reader(request);
}
