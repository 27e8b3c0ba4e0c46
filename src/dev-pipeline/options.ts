import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { isWithin } from '../git/repository.ts';
import { findProgram, isExecutable } from '../sandbox/programs.ts';
import type { TaskLocation } from '../tasks/task.ts';

export const PIPELINE_DIR = 'dev-pipeline';
const DEFAULT_STATE = 'core';

/** How a launch calls the CLI. The state folders are relative to the task's dev-pipeline/. */
export const Pipeline = z.lazy(() =>
  z.object({
    bin: z.string(),
    state_dir: z.string(),
    previous_state_dir: z.optional(z.string()),
    retry_reason: z.optional(z.string()),
    assurance_config: z.optional(z.string()),
    review_packet: z.optional(z.string()),
  }),
);
export type Pipeline = z.output<typeof Pipeline>;

export type PipelineFlags = Partial<
  Record<Exclude<keyof Pipeline, 'bin'> | 'dev_pipeline_bin' | 'operation', string | undefined>
>;

export function resolvePipeline(
  flags: PipelineFlags,
  task: TaskLocation,
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
): Pipeline {
  const isRetry = flags.operation === 'retry';
  if (!isRetry && (flags.previous_state_dir || flags.retry_reason))
    refuse('--previous-state-dir and --retry-reason are for --operation retry. Add it, or drop them.');
  const home = join(task.dir, PIPELINE_DIR);
  const stateFolder = (given: string | undefined): string => {
    if (given === undefined) return DEFAULT_STATE;
    const found = [cwd, task.root, task.dir].map((base) => resolve(base, given)).find((dir) => isWithin(home, dir));
    return (found && relative(home, found)) || refuse(`A state folder must lie under ${home}/, and ${given} does not.`);
  };
  const state_dir = stateFolder(flags.state_dir);
  const previous = stateFolder(flags.previous_state_dir);
  if (isRetry && (!flags.state_dir || state_dir === previous))
    refuse(`A retry needs a state folder of its own. Add --state-dir ${join(home, 'retry-1')}.`);
  const [assurance_config, review_packet] = [flags.assurance_config, flags.review_packet].map((given) => {
    const path = given && resolve(cwd, given);
    return path && !existsSync(path) ? refuse(`${path} does not exist. Check the path.`) : path;
  });
  return {
    bin: findBin(flags.dev_pipeline_bin ?? env.TASK_AGENT_DEV_PIPELINE_BIN, task.root, cwd),
    state_dir,
    assurance_config,
    review_packet,
    retry_reason: flags.retry_reason,
    previous_state_dir: isRetry ? previous : undefined,
  };
}

export function consentForPipeline({ bin }: Pipeline): string {
  return `dev-pipeline ${bin}`;
}

function findBin(named: string | undefined, root: string, cwd: string): string {
  const candidates = named
    ? [named.includes('/') ? resolve(cwd, named) : findProgram(named)]
    : [join(root, '.venv/bin/dev-pipeline'), findProgram('dev-pipeline')];
  const found = candidates.find((path) => path && isExecutable(path));
  if (found) return found;
  const message = `${named || 'dev-pipeline'} is not an executable program. Install it, or name it with --dev-pipeline-bin.`;
  throw new TaskgateError('agent_unavailable', message);
}

function refuse(message: string): never {
  throw new TaskgateError('validation_error', message);
}
