import { spawn } from 'node:child_process';
import { type ErrorCode, TaskgateError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { parseObject } from '../../store/lines.ts';
import type { Boundary } from '../records/launch.ts';
import { Reply } from '../watch/protocol.ts';
import { ownScope, ownSession, type Shelter } from './boundary.ts';

/** A supervising process, in this one or detached. Both promises reject with its error. */
export type Supervisor = {
  /** Its first run has begun, or it has ended with none to begin. */
  underWay: Promise<void>;
  ended: Promise<void>;
  /** Lets this process exit while it goes on. */
  leave(): void;
};

export type Detachment = {
  /** The hidden command that it runs. */
  command: string;
  /** Names its systemd scope. */
  name: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** What to type if it dies. */
  remedy: string;
};

/** A detached process that is starting up, and does nothing until it is assigned. */
export type Standby<Result = Supervisor> = {
  assign(assignment: (boundary: Boundary) => object): Promise<Result>;
  /** Ends it, unless it was assigned. */
  dismiss(): void;
};

/** Starts this same program again, detached, in the strongest shelter that works here. */
export function detach(job: Detachment): Standby {
  const scope = ownScope(job.name, job.env);
  const first = start(job, scope ?? ownSession('no systemd manager is reachable'));
  return {
    dismiss: first.dismiss,
    async assign(assignment) {
      let result = await first.assign(assignment);
      if (typeof result === 'string' && scope)
        result = await start(job, ownSession(`systemd-run failed: ${result}`)).assign(assignment);
      if (typeof result === 'object') return result;
      throw new TaskgateError('watcher_failed', `The watcher did not start (${result}). Try again with --foreground.`);
    },
  };
}

/** Assigning it gives the reason instead if the program never woke. */
function start(job: Detachment, { prefix, boundary }: Shelter): Standby<Supervisor | string> {
  const [program = '', ...args] = [...prefix, process.execPath, import.meta.filename, job.command];
  const child = spawn(program, args, { cwd: job.cwd, env: job.env, detached: true });
  const [awake, underWay, ended] = [deferred<Supervisor | string>(), deferred<void>(), deferred<void>()];
  const leave = (): void => {
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    child.unref();
  };
  const fail = (error: TaskgateError): void => {
    for (const { reject } of [underWay, ended]) reject(error);
  };
  let [unread, stderr, isAssigned] = ['', '', false];

  child.stdin.on('error', () => {});
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  child.stdout.setEncoding('utf8').on('data', (text) => {
    const lines = (unread + text).split('\n');
    unread = lines.pop() ?? '';
    for (const message of lines.map((line) => Reply.safeParse(parseObject(line)).data)) {
      if (message?.reply === 'awake') awake.resolve({ underWay: underWay.promise, ended: ended.promise, leave });
      if (message?.reply === 'under_way' || message?.reply === 'ended') underWay.resolve();
      if (message?.reply === 'ended') ended.resolve();
      if (message?.reply !== 'error') continue;
      const { error_code, message: text, ...details } = message.error;
      fail(new TaskgateError(error_code as ErrorCode, text, details));
    }
  });
  child.on('error', (error) => awake.resolve(error.message));
  child.on('close', (code, signal) => {
    const cause = oneLine(stderr) || signal || `exit status ${code}`;
    awake.resolve(cause);
    fail(new TaskgateError('watcher_failed', `The watcher died (${cause}). Nothing is lost: ${job.remedy}.`));
  });
  return {
    assign(assignment) {
      isAssigned = true;
      child.stdin.end(JSON.stringify(assignment(boundary)));
      return awake.promise;
    },
    dismiss() {
      // One that failed to start has no pid, and Node would then signal the caller's whole process group.
      if (!isAssigned && child.pid) child.kill('SIGKILL');
    },
  };
}

export function deferred<T>(): { promise: Promise<T>; resolve(value: T): void; reject(error: unknown): void } {
  let settlers = { resolve: (_value: T): void => {}, reject: (_error: unknown): void => {} };
  const promise = new Promise<T>((resolve, reject) => {
    settlers = { resolve, reject };
  });
  // Not everyone waits for it, and that is no fault.
  promise.catch(() => {});
  return { promise, ...settlers };
}
