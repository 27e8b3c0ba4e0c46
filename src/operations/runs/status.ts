import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { resourcesOf } from '../../process/resources.ts';
import { RUNNER_FILE } from '../../runs/records/paths.ts';
import { readRunnerFile } from '../../runs/records/runner-file.ts';
import { readStatusFile } from '../../runs/records/status-file.ts';
import { readProgress } from '../../runs/report/progress.ts';
import { Summary, summarise } from '../../runs/report/summary.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { numberedFolders } from '../../tasks/folders.ts';
import { locate, type TaskLocation } from '../../tasks/task.ts';
import { isTaskFolder } from '../../workspace/own-files.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from './find.ts';

const anything = z.record(z.string(), z.unknown());

const Live = z.object({
  activity: z.nullable(z.string()),
  resources: z.nullable(z.object({ processes: z.number(), cpu_percent: z.number(), memory_bytes: z.number() })),
});

export const status = defineOperation({
  input: z.strictObject({ task }),
  output: z.extend(Live, {
    task_dir: z.string(),
    summary: Summary,
    status: anything,
    runner: anything,
    progress: z.optional(anything),
  }),
  async run(input, context) {
    const task = taskAt(context, input.task);
    const { launch, ...runner } = readRunnerFile(task);
    const { child } = supervisionOf(task);
    const sighting =
      child === 'unknown'
        ? { process_alive: null, process_visibility: 'different_pid_namespace' }
        : {
            process_alive: child === 'alive',
            process_alive_source: child === 'alive' ? 'identity_match' : 'identity_mismatch',
          };
    return {
      task_dir: task.dir,
      summary: summarise(task),
      ...(await liveReadings(task)),
      status: readStatusFile(task),
      runner: 'pid' in runner ? { ...runner, ...sighting } : runner,
      progress: readProgress(task),
    };
  },
});

export const ps = defineOperation({
  input: z.strictObject({}),
  output: z.object({ runs: z.array(z.extend(Summary, Live.shape)) }),
  async run(_input, context) {
    const { root } = requireWorkspace(context);
    // The status is not trusted to say which can be live, since it can be edited by hand.
    const started = numberedFolders(root)
      .filter((folder) => existsSync(`${root}/tasks/${folder}/${RUNNER_FILE}`) && isTaskFolder(root, folder))
      .map((folder) => locate(root, folder));
    const live = started.filter((task) => supervisionOf(task).any !== 'dead');
    return {
      runs: await Promise.all(live.map(async (task) => ({ ...summarise(task), ...(await liveReadings(task)) }))),
    };
  },
});

async function liveReadings(task: TaskLocation): Promise<z.output<typeof Live>> {
  const { run, child } = supervisionOf(task);
  if (!run || child !== 'alive') return { activity: null, resources: null };
  return { activity: readStatusFile(task).activity ?? null, resources: await resourcesOf(run.processes) };
}
