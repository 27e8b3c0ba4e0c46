// The same as warm.mjs, for the commands of a run and for the watcher.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const APPROVAL = { verdict: 'approved', criteria: [{ id: 'c1', status: 'PASS', evidence: 'work:1' }] };
const SETTINGS = `author: writer
reviewer: critic
sandbox: none
checks: [test -s work]
agents:
  writer: { command: [sh, -c, echo $TASKGATE_TASK > work], family: one }
  critic: { command: [echo, '${JSON.stringify(APPROVAL)}'], family: two }
`;

const self = fileURLToPath(import.meta.url);
const dist = join(self, '../../dist');
const bundleOf = (command) => ({ _watch: 'watch', state: 'query', admission: 'query' })[command] ?? 'main';
const saved = (command) => join(dist, `bytecode/${command}.${bundleOf(command)}`);

export async function warmRunCommands() {
  const home = mkdtempSync(join(tmpdir(), 'taskgate-build-'));
  const cwd = join(home, 'repo');
  const options = { cwd, env: { HOME: home, PATH: process.env.PATH }, stdio: 'pipe', timeout: 60_000 };
  const warm = (...args) => execFileSync(process.execPath, [self, ...args], options);
  try {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'taskgate.yaml'), SETTINGS);
    execFileSync('git', ['init', '-q'], options);
    warm('run', 'First task');
    execFileSync(process.execPath, [join(dist, 'taskgate.cjs'), 'add', 'Second task'], options);
    warm('author', '2', '--foreground');
    warm('state', '2');
    warm('admission', '1');
    for (const command of ['author', 'start', 'review']) copyFileSync(saved('run'), saved(command));
    for (let tries = 0; tries < 200 && !existsSync(saved('_watch')); tries++) await sleep(25);
  } catch (error) {
    console.warn(`No task could be run here, so runs will start a little slower: ${error.message}`);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === self) {
  const script = new Script(readFileSync(join(dist, `${bundleOf(process.argv[2])}.js`), 'latin1'));
  process.on('exit', () => {
    // V8 refuses bytecode that was saved under other flags than it starts with, and the watcher changes these.
    for (const flag of ['--semi-space-growth-factor=2', '--turbofan']) setFlagsFromString(flag);
    writeFileSync(`${saved(process.argv[2])}.draft`, script.createCachedData());
    renameSync(`${saved(process.argv[2])}.draft`, saved(process.argv[2]));
  });
  // Under this file's name, so that the watcher which it starts is warmed too.
  script.runInThisContext()(createRequire(join(dist, 'taskgate.cjs')), self);
}
