import { closeSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { type Liveness, liveness } from '../../process/identity.ts';
import { parseObject } from '../../store/lines.ts';
import { readJsonIfValid } from '../../store/read.ts';
import { updateFile } from '../../store/update.ts';
import { jsonText, makeDirectory } from '../../store/write.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { Launch } from './launch.ts';
import { RUNNER_FILE } from './paths.ts';

/** Beside `launch`, which the engine reads, it has task-agent's fields for that tool's scripts. */
const RunnerFile = z.looseObject({ launch: z.optional(Launch) });
export type RunnerFile = z.output<typeof RunnerFile>;

export function readRunnerFile({ dir }: TaskLocation): RunnerFile {
  return readJsonIfValid(join(dir, RUNNER_FILE), RunnerFile) ?? {};
}

export function readLaunch(task: TaskLocation): Launch | undefined {
  return readRunnerFile(task).launch;
}

/** A recorded ending settles it, even for an observer who cannot see the process. */
export function watcherLiveness(launch: Launch | undefined): Liveness {
  return !launch || launch.ending ? 'dead' : liveness(launch.watcher);
}

/** The task folders that this process owns, by descriptor. Holding one open is how an owner shows that it is no stranger. */
const owned = new Map<number, string>();

/** Makes `launch` the task's owner in place of `previous`. Of several that try, one succeeds. */
export async function replaceLaunch(task: TaskLocation, previous: Launch | undefined, file: RunnerFile): Promise<void> {
  makeDirectory(join(task.dir, '.runner'));
  const folder = openSync(task.dir, 'r');
  try {
    await updateFile(join(task.dir, RUNNER_FILE), (text) => {
      const current = RunnerFile.safeParse(parseObject(text ?? '')).data;
      if (current?.launch?.id !== previous?.id) throw alreadyRunning(task);
      const unknownKeys = current?.launch ? current : {};
      return jsonText({ ...unknownKeys, ...file });
    });
    if (!file.launch?.ending) owned.set(folder, task.dir);
  } finally {
    if (!owned.has(folder)) closeSync(folder);
  }
}

/** For the owner alone. `fields` always holds the launch, so a file that an agent damaged is made whole. */
export async function updateRunnerFile(task: TaskLocation, fields: RunnerFile & { launch: Launch }): Promise<void> {
  const givenUp = [...owned].filter(([, dir]) => fields.launch.ending && dir === task.dir);
  await updateFile(join(task.dir, RUNNER_FILE), (text) => jsonText({ ...parseObject(text ?? ''), ...fields }));
  for (const [folder] of givenUp) if (owned.delete(folder)) closeSync(folder);
}

/** Whether the last launch was made in a workspace that has since been moved, or of which this one is a copy. */
export function wasLaunchedElsewhere(task: TaskLocation): boolean {
  const { task_dir } = readRunnerFile(task);
  return typeof task_dir === 'string' && dirname(task_dir) !== dirname(task.dir);
}

export function alreadyRunning({ id }: TaskLocation): TaskgateError {
  return new TaskgateError(
    'already_running',
    `Task ${id} is already running. Follow it with \`taskgate wait ${id}\`, or stop it with \`taskgate stop ${id}\`.`,
  );
}

export function outOfSight({ id }: TaskLocation): TaskgateError {
  return new TaskgateError(
    'supervision_unknown',
    `Task ${id} was started in another PID namespace, so whether it still runs is unknown from here. Use taskgate ` +
      `from there. If that container or sandbox is gone for good, say so with \`taskgate abandon ${id} --reason …\`.`,
  );
}
