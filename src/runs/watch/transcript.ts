import type { Activity, StreamReader } from '../../agents/agent.ts';
import { streamReader } from '../../agents/registry.ts';
import { followLines, type LineFollower } from '../../store/stream.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import type { Started } from '../records/journal.ts';
import { runFiles } from '../records/paths.ts';

export type Transcript = LineFollower & { reader: StreamReader };

/** Follows a run's output as things that a person can read. A check's output reads like a command agent's. */
export function openTranscript(
  task: TaskLocation,
  run: Pick<Started, 'run_id' | 'agent' | 'resumes'>,
  use: (activity: Activity) => void,
  from = 0,
  backlog = Infinity,
): Transcript {
  const files = runFiles(task, run.run_id);
  const reader = streamReader(run.agent?.kind ?? 'command', { session: run.resumes, runDir: files.dir });
  return { ...followLines(files.stdout, (line) => reader.read(line).forEach(use), from, backlog), reader };
}
