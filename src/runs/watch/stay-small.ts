import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** V8's defaults trade memory for speed, and a watcher mostly waits. */
export function staySmall(): void {
  // Node's own modules come compiled, but only for the flags that it started with.
  process.getBuiltinModule('node:child_process');
  // Reading a long log would otherwise grow the heap by 30 MiB, and it never shrinks.
  for (const flag of ['--semi-space-growth-factor=1', '--optimize-for-size']) setFlagsFromString(flag);
  // Each of these compilers takes megabytes once it is woken.
  for (const flag of ['--no-turbofan', '--no-maglev', '--no-sparkplug']) setFlagsFromString(flag);
  globalThis.gc ??= (() => {
    setFlagsFromString('--expose-gc');
    globalThis.gc = runInNewContext('gc');
    globalThis.gc?.();
  }) as NodeJS.GCFunction;
}
