import { spawnSync } from 'node:child_process';
import { describe } from 'vitest';
import { SYSTEM_PATH } from './scratch.ts';

const PROBES = {
  chromium: 'chromium --version',
  bubblewrap: 'bwrap --ro-bind / / --unshare-user --unshare-pid true',
};

/** A suite that needs system packages. Without them it skips and says which; in CI it fails. */
export function describeWith(packages: (keyof typeof PROBES)[], name: string, suite: () => void) {
  const works = (name) => spawnSync('/bin/sh', ['-c', PROBES[name]], { env: { PATH: SYSTEM_PATH } }).status === 0;
  const missing = packages.filter((name) => !works(name));
  if (missing.length > 0) {
    const notice = `"${name}" needs a working ${missing.join(' and ')}`;
    if (process.env.TASKGATE_TEST_NO_SKIP) throw new Error(notice);
    process.stderr.write(`Skipped: ${notice}.\n`);
  }
  describe.skipIf(missing.length > 0)(name, suite);
}
