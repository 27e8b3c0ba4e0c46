import { isAbsolute } from 'node:path';
import { confine, confineProblem } from '../sandbox/confine.ts';
import { findProgram, isExecutable } from '../sandbox/programs.ts';
import { parseObject } from '../store/lines.ts';
import type { Settings } from '../workspace/settings.ts';
import type { Agent, StreamReader } from './agent.ts';
import { cleanUp, prepare } from './launch.ts';
import { activity, endedEarly, NO_USAGE } from './stream.ts';

/** Any program as an agent: the prompt on stdin, the answer on the last line of stdout, success as exit 0. */
export function commandAgent(name: string, { command, family = 'unknown' }: Settings['agents'][string]): Agent {
  const [program = ''] = command;
  return {
    name,
    kind: 'command',
    family,
    canReview: true,
    missing() {
      // A relative path is taken from the repository, which is not known yet.
      const found = isAbsolute(program) ? isExecutable(program) : program.includes('/') || findProgram(program);
      if (found) return undefined;
      return `\`${program}\` is not an executable program. Install it, or correct agents.${name}.command in taskgate.yaml.`;
    },
    sandboxProblem: confineProblem,
    invocation(request) {
      const start = prepare(request);
      if (request.model) start.env.TASKGATE_MODEL = request.model;
      return { ...start, argv: request.confinement ? confine(command, request.confinement, start) : command };
    },
    reader: commandReader,
    cleanUp,
  };
}

export function commandReader(): StreamReader {
  let last = '';
  return {
    read(line) {
      if (line.trim()) last = line.trim();
      return activity('text', line);
    },
    progress: () => ({ session: undefined, usage: NO_USAGE, answered: false }),
    conclude: (end) =>
      end.exitCode === 0 ? { ok: true, text: last, answer: parseObject(last) } : endedEarly('The agent', end),
  };
}
