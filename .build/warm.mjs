// Runs each short command once, to save only the bytecode that it uses. Anything else is compiled when it is reached.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

/** Run in this order in one scratch workspace. */
const SHORT_COMMANDS = [
  ['add', 'First'],
  ['add', 'Second', 'A summary.', '--accept', 'It works', '--after', '1'],
  ['ready'],
  ['claim', '1', '--as', 'build'],
  ['note', '1', 'A note.'],
  ['list', '--json'],
  ['query'],
  ['set-status', '1', 'completed'],
  ['show', '2'],
];

const self = fileURLToPath(import.meta.url);
const dist = join(self, '../../dist');

export function warmShortCommands() {
  const cwd = mkdtempSync(join(tmpdir(), 'taskgate-build-'));
  try {
    mkdirSync(join(cwd, '.git'));
    writeFileSync(join(cwd, '.git/HEAD'), '');
    const options = { cwd, env: { TASK_AGENT_ROOT: cwd }, stdio: 'pipe' };
    for (const args of SHORT_COMMANDS) execFileSync(process.execPath, [self, ...args], options);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

if (process.argv[1] === self) {
  const command = join(dist, 'taskgate.cjs');
  const script = new Script(readFileSync(join(dist, 'short.js'), 'latin1'));
  process.on('exit', () => writeFileSync(join(dist, `bytecode/${process.argv[2]}`), script.createCachedData()));
  script.runInThisContext()(createRequire(command), command);
}
