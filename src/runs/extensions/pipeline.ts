import { TaskgateError } from '../../core/errors.ts';
import { requestStop } from '../../dev-pipeline/command.ts';
import type { Event } from '../../dev-pipeline/events.ts';
import { describeEvent, KINDS } from '../../dev-pipeline/kinds.ts';
import { openProjection } from '../../dev-pipeline/projection.ts';
import { reportEvent } from '../../dev-pipeline/report.ts';
import { parseObject } from '../../store/lines.ts';
import { followLines } from '../../store/stream.ts';
import { readPhases } from '../../tasks/phases.ts';
import { trace } from '../../tasks/trace.ts';
import type { Outcome } from '../records/journal.ts';
import type { Halt } from '../records/launch.ts';
import { runFiles } from '../records/paths.ts';
import { writeUnderSeal } from '../records/seal.ts';
import { publishStatus } from '../records/status-file.ts';
import type { Ended } from '../steps/outcome.ts';
import type { Running } from '../steps/start.ts';
import type { Owner } from '../watch/owner.ts';
import { notify } from './application.ts';

const BYTES_PER_LOOK = 64 * 1024;

/** What the watcher does for an author that runs inside dev-pipeline. */
export type PipelineWatch = {
  /** Applies the events that have come. A bad one ends the run. */
  advance(): Halt | undefined;
  beforeSignal(): void;
  /** Once the process has gone. */
  finish(): void;
  /** What the events make of the way that the process ended. Undefined leaves that as it is. */
  conclude(ended: Ended): Outcome | undefined;
};

export function watchPipeline(owner: Owner, running: Running): PipelineWatch | undefined {
  const { task } = owner;
  const { pipeline, run_id } = running.run;
  if (!pipeline) return undefined;
  let take: ((value: unknown) => Event) | undefined;
  let last: Event | undefined;
  let fault: Halt | undefined;

  const hear = (line: string): void => {
    const event = line.trim() ? take?.(parseObject(line) ?? line) : undefined;
    if (event && (event.attempt_id !== last?.attempt_id || event.sequence > last.sequence)) last = event;
  };
  const output = followLines(runFiles(task, run_id).stdout, hear);
  const read = (step: () => unknown): Halt | undefined => {
    try {
      if (fault) return fault;
      take ??= openProjection(task, pipeline, (event) => apply(owner, running, event));
      step();
    } catch (error) {
      if (!(error instanceof TaskgateError)) throw error;
      fault = { detail: 'agent_failed', message: error.message };
    }
    return fault;
  };
  return {
    advance: () => read(() => output.advance(BYTES_PER_LOOK)),
    beforeSignal() {
      const problem = requestStop(task, pipeline);
      if (problem) trace(task, `dev-pipeline did not record the stop (${problem}). It is stopped all the same.`);
    },
    finish: () => void read(output.finish),
    conclude(ended) {
      if (ended.outcome && ended.outcome.kind !== 'agent_failed') return undefined;
      return fault ? { kind: 'halted', ...fault } : outcomeOf(last, ended);
    },
  };
}

function apply(owner: Owner, running: Running, event: Event): void {
  const { task } = owner;
  const { event_id, kind, attempt_id, run_id, sequence } = event;
  const message = describeEvent(event);
  const altered = writeUnderSeal(task, running.seal, () => reportEvent(task, event));
  running.restored = [...(running.restored ?? []), ...altered];
  const dev_pipeline = { attempt_id, run_id, last_event_id: event_id, last_sequence: sequence };
  publishStatus(task, { state: 'running', current_step: message, phase: readPhases(task).phase, dev_pipeline });
  if (!KINDS[kind]?.notifies) return;
  const artifact_paths = [event.payload.artifact].filter((path) => typeof path === 'string');
  notify(owner, { event_id, kind, payload: { message, status: 'running', event, artifact_paths } });
}

function outcomeOf(last: Event | undefined, ended: Ended): Outcome | undefined {
  const close = last && KINDS[last.kind]?.close;
  if (!close) {
    const message = 'dev-pipeline ended without saying how the attempt went.';
    return ended.outcome ?? { kind: 'agent_failed', failure: { kind: 'error', message } };
  }
  if (close === 'finished') return undefined;
  const message = describeEvent(last);
  if (close === 'failed') return { kind: 'agent_failed', failure: { kind: 'error', message } };
  if (close !== 'quota') return { kind: 'halted', detail: close, message };
  const reset = last.payload.resets_at;
  const resets_at = (typeof reset === 'number' ? reset : Date.parse(String(reset)) / 1000) || undefined;
  return { kind: 'agent_failed', failure: { kind: 'quota', message, resets_at } };
}
