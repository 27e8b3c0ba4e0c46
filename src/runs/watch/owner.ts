import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Alarm } from '../../core/alarm.ts';
import { TaskgateError } from '../../core/errors.ts';
import { readTail } from '../../store/read.ts';
import { replaceFile } from '../../store/write.ts';
import { readTask, type Task, type TaskLocation, taskPath } from '../../tasks/task.ts';
import type { Launch } from '../records/launch.ts';
import type { Halt } from './brakes.ts';

/** The one process that may write a task's run records, and how others can ask it to end. */
export class Owner {
  readonly alarm = new Alarm();
  /** A person has said that the processes which cannot be seen from here are gone. */
  vouched = false;
  #stopping = false;
  #taskVersion = 0;

  constructor(
    public task: Task,
    readonly launch: Launch,
  ) {}

  readonly stop = (): void => {
    this.#stopping = true;
    this.alarm.ring();
  };

  get stopRequested(): boolean {
    this.#stopping ||= readTail(stopMarker(this.task), 64).text === this.launch.id;
    return this.#stopping;
  }

  /** Cheap enough to ask several times a second. */
  interruption(): Halt | undefined {
    const version = statSync(taskPath(this.task), { throwIfNoEntry: false })?.ctimeMs ?? 0;
    if (version !== this.#taskVersion) this.task = readableTask(this.task);
    this.#taskVersion = version;
    if (this.task.status === 'cancelled') return { detail: 'stopped', message: 'The task was cancelled.' };
    return this.stopRequested ? { detail: 'stopped', message: 'Stopped on request.' } : undefined;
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
