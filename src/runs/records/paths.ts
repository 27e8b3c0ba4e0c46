import { join } from 'node:path';
import type { TaskLocation } from '../../tasks/task.ts';

export const RUNNER_FILE = '.runner/runner.json';
export const INSTRUCTIONS_FILE = '.runner/instructions.md';
export const JOURNAL_FILE = '.runner/journal.jsonl';

export type RunFiles = Record<'dir' | 'stdin' | 'stdout' | 'stderr' | 'exit' | 'result', string>;

export function runFiles(task: TaskLocation, runId: string): RunFiles {
  const dir = join(task.dir, '.runner/runs', runId);
  return {
    dir,
    stdin: join(dir, 'prompt.md'),
    stdout: join(dir, 'output.log'),
    stderr: join(dir, 'stderr.log'),
    exit: join(dir, 'exit'),
    result: join(dir, 'result.json'),
  };
}
