import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { flag } from '../agents/launch.ts';
import { CONTRACT_FILE } from '../completion/contract.ts';
import { TaskgateError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { replaceFile } from '../store/write.ts';
import type { TaskLocation } from '../tasks/task.ts';
import { hasConsent } from '../workspace/consent.ts';
import { consentForPipeline, PIPELINE_DIR, type Pipeline } from './options.ts';

/** Short enough that `stop` does not take the watcher for stuck. */
const STOP_TIMEOUT_MS = 3000;

export type OwnerCall = {
  operation: 'start' | 'resume' | 'retry';
  instruction: string;
  repository: string;
  runtime: string;
  sandbox: string;
  model: string | undefined;
};

/** Writes the owner's instruction, and gives the command that starts it. */
export function ownerCommand(task: TaskLocation, pipeline: Pipeline, call: OwnerCall): string[] {
  if (!hasConsent(consentForPipeline(pipeline))) {
    const message = `${pipeline.bin} was not named by this user on this machine. Start it with --workflow dev-pipeline.`;
    throw new TaskgateError('agent_unavailable', message);
  }
  const { operation } = call;
  const instructionFile = inPipeline(task, 'owner-instruction.md');
  replaceFile(instructionFile, `${call.instruction}\n`);
  const previous = operation === 'retry' ? pipeline.previous_state_dir : undefined;
  return [
    ...[pipeline.bin, 'owner', operation, '--task-ref', task.folder, '--instruction-file', instructionFile],
    ...['--repo', call.repository, '--state-dir', inPipeline(task, pipeline.state_dir)],
    ...['--owner-runtime', call.runtime, '--sandbox', call.sandbox],
    ...flag('--artifact', operation === 'resume' ? undefined : join(task.dir, CONTRACT_FILE)),
    ...flag('--previous-state-dir', previous && inPipeline(task, previous)),
    ...flag('--retry-reason', previous && pipeline.retry_reason),
    ...flag('--model', call.model),
    ...flag('--assurance-config', pipeline.assurance_config),
    ...flag('--review-packet', pipeline.review_packet),
  ];
}

/** Has the CLI mark that the coming signal is a stop and no crash. Gives the reason if it could not. */
export function requestStop(task: TaskLocation, pipeline: Pipeline): string | undefined {
  if (!hasConsent(consentForPipeline(pipeline))) return 'it was not named by this user';
  const args = [
    'handoff',
    'request-stop',
    '--task-ref',
    task.folder,
    '--state-dir',
    inPipeline(task, pipeline.state_dir),
  ];
  const options = { encoding: 'utf8', timeout: STOP_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
  const { status, stderr, error } = spawnSync(pipeline.bin, args, options);
  return status === 0 ? undefined : oneLine(error?.message || stderr || `exit status ${status}`);
}

export function inPipeline({ dir }: TaskLocation, name: string): string {
  return join(dir, PIPELINE_DIR, name);
}
