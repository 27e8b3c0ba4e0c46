import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod/mini';
import { oneLine } from '../../core/text.ts';

/** `failed` would stop a run, and `warning` might. The detail of either gives the fix. */
export const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'failed', 'unused']),
  detail: z.string(),
});
export type Check = z.output<typeof Check>;

/** Asks a program for its version. `tested` is the one that Taskgate's own tests run. */
export async function versionCheck(name: string, program: string, tested?: string): Promise<Check> {
  try {
    const { stdout } = await promisify(execFile)(program, ['--version'], { timeout: 20_000 });
    const version = /\d+(\.\d+)+/.exec(stdout)?.[0];
    if (!version)
      return { name, status: 'warning', detail: `\`${program} --version\` gave no version. Check what it is.` };
    if (tested && version.localeCompare(tested, 'en', { numeric: true }) < 0) {
      return { name, status: 'warning', detail: `${version} is older than the tested ${tested}. Update it.` };
    }
    return { name, status: 'ok', detail: version };
  } catch (error) {
    return { name, status: 'failed', detail: `${oneLine((error as Error).message)}. Install it again.` };
  }
}
