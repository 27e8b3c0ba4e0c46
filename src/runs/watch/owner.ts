import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Alarm } from '../../core/alarm.ts';
import { TaskgateError } from '../../core/errors.ts';
import { readTail } from '../../store/read.ts';
import { replaceFile } from '../../store/write.ts';
import { readTask, type Task, type TaskLocation, taskPath } from '../../tasks/task.ts';
import type { Spent } from '../decide/budget.ts';
import type { Halt, Launch } from '../records/launch.ts';
import { updateRunnerFile } from '../records/runner-file.ts';

const STOPPED: Halt = { detail: 'stopped', message: 'Stopped on request.' };

/** The one process that may write a task's run records, and how others can ask it to end. */
export class Owner {
  readonly alarm = new Alarm();
  /** A person has said that the processes which cannot be seen from here are gone. */
  vouched = false;
  /** By the run in progress, for a budget that spans many tasks. */
  spentInRun: Spent | undefined;
  /** Where the application delivers. It is held only in memory. */
  destination: string | null = null;
  #stopRequest: Halt | undefined;
  #taskVersion = 0;

  #task: Task;

  constructor(
    task: Task,
    public launch: Launch,
  ) {
    this.#task = task;
  }

  get task(): Task {
    return this.#task;
  }

  set task(latest: Task) {
    // The engine writes `blocked` only as it ends a launch, so this is a person's doing.
    if (this.#task.status === 'in_progress' && latest.status === 'blocked') {
      const reason = latest.status_detail ? ` (${latest.status_detail})` : '';
      this.stop({ detail: 'stopped', message: `It was set to blocked while it ran${reason}.` });
    }
    this.#task = latest;
  }

  stop(halt: Halt = STOPPED): void {
    this.#stopRequest ??= halt;
    this.alarm.ring();
  }

  get stopRequest(): Halt | undefined {
    if (!this.#stopRequest && readTail(stopMarker(this.task), 64).text === this.launch.id) this.#stopRequest = STOPPED;
    return this.#stopRequest;
  }

  async amend(changes: Partial<Pick<Launch, 'bases' | 'landing'>>): Promise<void> {
    this.launch = { ...this.launch, ...changes, landing: { ...this.launch.landing, ...changes.landing } };
    await updateRunnerFile(this.task, { launch: this.launch });
  }

  /** Cheap enough to ask several times a second. */
  interruption(): Halt | undefined {
    const version = statSync(taskPath(this.task), { throwIfNoEntry: false })?.ctimeMs ?? 0;
    if (version !== this.#taskVersion) this.task = readableTask(this.task);
    this.#taskVersion = version;
    if (this.task.status === 'cancelled') return { detail: 'stopped', message: 'The task was cancelled.' };
    return this.stopRequest;
  }
}

/** A file and not a signal: it names the launch that it is meant for, and the owner may be a server with other work. */
export function requestStop(task: TaskLocation, launch: Launch): void {
  replaceFile(stopMarker(task), launch.id);
}

function stopMarker({ dir }: TaskLocation): string {
  return join(dir, '.runner/stop');
}

/** A file caught in mid-edit is no reason to end a run. */
function readableTask(known: Task): Task {
  try {
    return readTask(known);
  } catch (error) {
    if (error instanceof TaskgateError) return known;
    throw error;
  }
}
