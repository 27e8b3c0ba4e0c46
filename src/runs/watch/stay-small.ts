import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** V8's defaults trade memory for speed, and a watcher mostly waits. .build/record.cjs undoes the first two flags. */
export function staySmall(): void {
  // Node's own modules come compiled, but only for the flags that it started with.
  process.getBuiltinModule('node:child_process');
  // Reading a long log would otherwise grow the young heap by 30 MiB, and it never shrinks.
  setFlagsFromString('--semi-space-growth-factor=1');
  // Waking the optimising compiler costs 4 MiB.
  setFlagsFromString('--no-turbofan');
  globalThis.gc ??= (() => {
    setFlagsFromString('--expose-gc');
    globalThis.gc = runInNewContext('gc');
    globalThis.gc?.();
  }) as NodeJS.GCFunction;
}
