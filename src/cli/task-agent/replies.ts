import { join } from 'node:path';
import type { OperationName } from '../../operations/table.ts';
import { ROUNDS_FILE } from '../../review/rounds.ts';
import { readJournal } from '../../runs/records/journal.ts';
import { runFiles } from '../../runs/records/paths.ts';
import { readRunnerFile } from '../../runs/records/runner-file.ts';
import type { TaskLocation } from '../../tasks/task.ts';

/** The JSON that task-agent printed for an operation. Our own result is added, as `summary`. */
export function replyTo(operation: OperationName, output: unknown, task: TaskLocation): unknown {
  const result = output as Record<string, unknown>;
  if (operation === 'run_status') return result;
  if (operation === 'run_stop') return { stopped_pid: result.stopped_pid, summary: result };
  if (operation === 'run_reattach') return { ...firstLine(task), summary: result };
  if (result.dry_run) {
    const runner = operation === 'run_author' ? result.author : result.reviewer;
    return { ...result, runner, task_dir: task.dir };
  }
  if (operation === 'run_review_candidate') {
    const review = readJournal(task).runs.findLast(({ kind }) => kind === 'review');
    const { stdin = null, result: answer = null } = review ? runFiles(task, review.run_id) : {};
    return { subject: join(task.dir, ROUNDS_FILE), context: stdin, reviewer_run: answer, summary: result };
  }
  const { launch, ...runner } = readRunnerFile(task);
  return { ...runner, summary: result };
}

/** What a launch in the foreground prints once its child exists. */
export function firstLine(task: TaskLocation): object {
  const { pid, watcher_pid, child_started_at, process_identity, watcher_process_identity } = readRunnerFile(task);
  return { ok: true, pid, watcher_pid, child_started_at, process_identity, watcher_process_identity };
}
