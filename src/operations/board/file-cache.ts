import { versionOf } from '../../workspace/cache.ts';

/** Rereads a file only when it has changed, so that a question about every task costs a `stat` of each. */
export function fileCache<Value>(): (path: string, read: () => Value) => Value | undefined {
  const known = new Map<string, { version: number; value: Value }>();
  return (path, read) => {
    try {
      const version = versionOf(path);
      if (version === 0) return undefined;
      if (known.get(path)?.version !== version) known.set(path, { version, value: read() });
      return known.get(path)?.value;
    } catch {
      // The task's own card names the fault.
      return undefined;
    }
  };
}
