import { existsSync } from 'node:fs';
import type { Conclusion } from '../../agents/agent.ts';
import { findAgent } from '../../agents/registry.ts';
import { readTail } from '../../store/read.ts';
import type { Outcome } from '../records/journal.ts';
import { runFiles } from '../records/paths.ts';
import type { Owner } from '../watch/owner.ts';
import type { Watched } from '../watch/supervise.ts';
import type { Running } from './start.ts';

/** How the process itself ended: with a setback, as a check with a status, or as an agent with something to say. */
export type Ended = { exitCode: number | null } & (
  | { outcome: Outcome; conclusion?: undefined }
  | { outcome?: undefined; conclusion: Extract<Conclusion, { ok: true }> }
);

export function howItEnded(owner: Owner, { run, exited }: Running, { reader, halt }: Watched): Ended {
  const files = runFiles(owner.task, run.run_id);
  const status = readTail(files.exit, 16).text.trim();
  const exitCode = /^\d+$/.test(status) ? Number(status) : null;
  const ended = (outcome: Outcome): Ended => ({ exitCode, outcome });
  const { answered, failure } = reader.progress();

  if (!existsSync(files.exit) && !exited) return ended({ kind: 'interrupted', began: false });
  // A check that hangs is the author's to mend, like any other that fails.
  if (halt?.detail === 'stalled' && run.kind === 'check') {
    return ended({ kind: 'checked', passed: false, note: halt.message.replace(/^The check |\.$/g, '') });
  }
  if (halt && (!answered || halt.detail === 'processes_survived')) return ended({ kind: 'halted', ...halt });

  const wasKilled = exitCode === null || exitCode > 128;
  const brokeOff = wasKilled || (!!run.agent && run.agent.kind !== 'command');
  if (!answered && !failure) {
    if (!exited && brokeOff) return ended({ kind: 'interrupted', began: true });
    if (exitCode === null) {
      return ended({
        kind: 'halted',
        ...(owner.interruption() ?? { detail: 'interrupted', message: 'Its process was killed.' }),
      });
    }
  }
  if (!run.agent) return ended({ kind: 'checked', passed: exitCode === 0, note: `exited with status ${exitCode}` });

  const stderr = readTail(files.stderr, 8192).text;
  const conclusion = reader.conclude({ exitCode: answered && wasKilled ? 0 : exitCode, stderr });
  if (conclusion.ok) return { exitCode, conclusion };
  const cause = failure ?? conclusion.failure;
  const login = cause.kind === 'login' && findAgent(run.agent.kind, {}).loginCommand;
  const needsHint = login && !cause.message.includes(login);
  const said = needsHint ? `${cause.message.replace(/[.!]?$/, '.')} Log in with \`${login}\`.` : cause.message;
  const message = `${run.agent.name}: ${said}`;
  return ended({ kind: 'agent_failed', failure: { ...cause, message } });
}
