import type { Context } from '../operations/operation.ts';

export function cliContext(root: string | undefined, report: Context['report']): Context {
  const { env } = process;
  let interruption: AbortSignal | undefined;
  return {
    cwd: process.cwd(),
    root,
    env,
    actor: env.TASKGATE_ACTOR || env.USER || env.LOGNAME || 'unknown',
    report,
    // Only an operation that listens takes over Ctrl-C; any other is ended by it as usual.
    get signal(): AbortSignal {
      interruption ??= onInterrupt();
      return interruption;
    },
  };
}

function onInterrupt(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => controller.abort());
  return controller.signal;
}
