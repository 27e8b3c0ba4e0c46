import { chmodSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../core/errors.ts';

/** Removes a folder that an agent or a check has worked in. Some tools, Go among them, leave folders read-only. */
export function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    makeWritable(path);
    rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  }
}

/** Only folders, and through no link: a file may be a hard link to one of the user's. */
function makeWritable(path: string): void {
  unlessMissing(() => {
    if (!lstatSync(path).isDirectory()) return;
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) makeWritable(join(path, name));
  });
}
