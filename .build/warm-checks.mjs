// Saves the bytecode that `health` and `pre-push` use.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export function warmChecks() {
  const home = mkdtempSync(join(tmpdir(), 'taskgate-build-'));
  const env = { HOME: home, PATH: process.env.PATH, NODE: process.execPath };
  const script = `git init -q repo && cd repo && git remote add origin ../remote.git
    "$NODE" "$1" init && "$NODE" "$1" add Task && echo 'A private name' > .state/private-history-markers
    git add -A && git -c user.name=Build -c user.email=build@example.com commit -qm Start && mkdir .git/taskgate
    "$NODE" "$2" health && "$NODE" "$3" pre-push`;
  try {
    const programs = ['dist/taskgate.cjs', '.build/warm-runs.mjs', '.build/warm.mjs'].map((path) => resolve(path));
    execFileSync('sh', ['-ec', script, 'sh', ...programs], { cwd: home, env, stdio: 'pipe', timeout: 60_000 });
  } catch (error) {
    console.warn(`The checks could not be run here, so they will start a little slower: ${error.message}`);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
