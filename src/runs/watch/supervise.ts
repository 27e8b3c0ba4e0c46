import { statSync } from 'node:fs';
import type { Activity, StreamReader } from '../../agents/agent.ts';
import { oneLine } from '../../core/text.ts';
import { liveness } from '../../process/identity.ts';
import { resourcesOf } from '../../process/resources.ts';
import { terminate } from '../../process/terminate.ts';
import { addSpent, type Spent, spentBy } from '../decide/budget.ts';
import type { PipelineWatch } from '../extensions/pipeline.ts';
import type { Started } from '../records/journal.ts';
import type { Halt } from '../records/launch.ts';
import { runFiles } from '../records/paths.ts';
import { publishStatus } from '../records/status-file.ts';
import { type Mirror, mirrorOf } from '../steps/notebook.ts';
import type { Running } from '../steps/start.ts';
import { brakeFor } from './brakes.ts';
import type { Owner } from './owner.ts';
import { openTranscript } from './transcript.ts';

const TICK_MS = 250;
const REPORT_EVERY_SECONDS = 2;
/** Between two looks at the brakes, so that a flood of output cannot keep them from acting. */
const BYTES_PER_TICK = 16 * 1024 * 1024;
/** Of plain output only the last line counts, and reading a flood of short ones would take minutes. */
const PLAIN_BACKLOG_BYTES = 4 * 1024 * 1024;
const MAX_COMMANDS = 500;

/** A run whose processes have been swept away, and all that was seen of it. */
export type Watched = {
  reader: StreamReader;
  halt: Halt | undefined;
  seconds: number;
  commands: string[];
  mirror: Mirror | undefined;
};

/** Watches a run until it exits or a brake acts. However that ends, nothing of it is left running. */
export async function supervise(
  owner: Owner,
  { run, exited }: Running,
  spentBefore: Spent,
  pipeline?: PipelineWatch,
): Promise<Watched> {
  const { task, alarm } = owner;
  const { limits } = owner.launch.plan.settings;
  const files = runFiles(task, run.run_id);
  const mirror = run.kind === 'author' && run.notebook ? mirrorOf(run.notebook, task) : undefined;
  const elapsed = stopwatch(exited ? 0 : secondsBeforeAdoption(run, Object.values(files)));
  const commands: string[] = [];
  let [toolCalls, activity, published, errorBytes] = [0, '', '', 0];
  let [heardAt, reportedAt] = [elapsed(), elapsed()];
  let answeredAt: number | undefined;
  let halt: Halt | undefined;

  const hear = ({ kind, text }: Activity): void => {
    if (kind === 'command' || kind === 'tool') toolCalls++;
    if (kind === 'command' && run.kind === 'review' && commands.length < MAX_COMMANDS)
      commands.push(text.slice(0, 2000));
    if (kind !== 'output') activity = text.slice(0, 1000);
  };
  const isPlain = (run.agent?.kind ?? 'command') === 'command';
  const transcript = openTranscript(task, run, hear, 0, isPlain ? PLAIN_BACKLOG_BYTES : Infinity);
  void exited?.then(alarm.ring);

  try {
    while (liveness(run.processes.root) === 'alive') {
      const [heard, seconds, stderrSize] = [transcript.advance(BYTES_PER_TICK), elapsed(), sizeOf(files.stderr)];
      // dev-pipeline says nothing while its agent works, so its silence is no stall.
      if (heard || pipeline || stderrSize !== errorBytes || mirror?.update())
        [heardAt, errorBytes] = [seconds, stderrSize];
      const { usage, answered, failure } = transcript.reader.progress();
      const spent = spentBy([{ kind: run.kind, seconds, usage }]);
      owner.spentInRun = spent;
      answeredAt = answered ? (answeredAt ?? seconds) : undefined;
      if (failure || (answeredAt !== undefined && seconds - answeredAt >= limits.exit_grace)) break;

      const memoryBytes = limits.memory ? (await resourcesOf(run.processes)).memory_bytes : 0;
      const outputBytes = sizeOf(files.stdout) + stderrSize;
      const readings = {
        kind: run.kind,
        seconds,
        silentSeconds: seconds - heardAt,
        toolCalls,
        memoryBytes,
        outputBytes,
      };
      // An agent that has answered spends no more, and its answer is already paid for.
      halt =
        pipeline?.advance() ??
        owner.interruption() ??
        (answered ? undefined : brakeFor({ ...readings, spent: addSpent(spentBefore, spent) }, limits));
      if (halt) break;

      if (seconds - reportedAt >= REPORT_EVERY_SECONDS && published !== `${spent.tokens} ${activity}`) {
        [reportedAt, published] = [seconds, `${spent.tokens} ${activity}`];
        mirror?.update();
        publishStatus(task, { state: 'running', current_step: run.title, activity: oneLine(activity), spent });
      }
      await alarm.sleep(heard && sizeOf(files.stdout) > BYTES_PER_TICK ? 10 : TICK_MS);
    }
  } finally {
    owner.spentInRun = undefined;
    if (pipeline && liveness(run.processes.root) === 'alive') pipeline.beforeSignal();
    if (!(await terminate(run.processes)) && !owner.vouched) halt = SURVIVED;
  }
  const seconds = elapsed();
  transcript.finish();
  pipeline?.finish();
  mirror?.update();
  return { reader: transcript.reader, halt, seconds, commands, mirror };
}

const SURVIVED: Halt = {
  detail: 'processes_survived',
  message: 'Some of its processes outlived SIGKILL, so the repository stays held. End them, then run it again.',
};

/** The monotonic clock stands still while the machine is suspended, so a night's sleep is neither a stall nor spent. */
function stopwatch(offset: number): () => number {
  const began = performance.now();
  return () => offset + (performance.now() - began) / 1000;
}

/** Up to its last sign of life, since it may have ended long before anyone came back to it. */
function secondsBeforeAdoption(run: Started, paths: string[]): number {
  const signs = paths.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return (Math.max(run.started_ms, ...signs) - run.started_ms) / 1000;
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
