import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const TASKGATE = join(PROJECT, 'dist/taskgate.cjs');

/** The system's tools without any agent CLI, so that no test can reach one that is installed on this machine. */
export const SYSTEM_PATH = linkSystemTools();

function linkSystemTools() {
  // It holds a link to node, so each Node has its own.
  const tools = join(PROJECT, `node_modules/.cache/test-tools-${process.version}`);
  const draft = `${tools}-${process.pid}`;
  const dir = existsSync(tools) ? tools : draft;
  mkdirSync(dir, { recursive: true });
  const linked = new Set([...readdirSync(dir), 'codex', 'claude', 'agent', 'cursor-agent', 'systemd-run', 'socat']);
  for (const source of [dirname(process.execPath), '/usr/bin', '/bin', '/usr/local/bin'].filter(existsSync)) {
    for (const name of readdirSync(source).filter((name) => !linked.has(name))) {
      linked.add(name);
      ignoreRace(() => symlinkSync(join(source, name), join(dir, name)));
    }
  }
  if (dir === draft) ignoreRace(() => renameSync(draft, tools));
  rmSync(draft, { recursive: true, force: true });
  return tools;
}

function ignoreRace(step) {
  try {
    step();
  } catch (error) {
    if (!['EEXIST', 'ENOTEMPTY'].includes(error.code)) throw error;
  }
}

/** A folder with a HOME and an environment of its own, removed when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'taskgate-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  const home = join(dir, 'home');
  const bin = join(dir, 'bin');
  mkdirSync(bin);
  write(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' });
  const env: Record<string, string> = { HOME: home, PATH: `${bin}:${SYSTEM_PATH}`, USER: 'tester' };

  /** A folder in the scratch area, with the commands that tests type there. */
  function folder(name: string, files: Record<string, string | Buffer> = {}) {
    const cwd = resolve(dir, name);
    mkdirSync(cwd, { recursive: true });
    write(cwd, files);
    const start = (args: string[], options: { env?: object; input?: string; node?: string[] } = {}) =>
      startProcess(process.execPath, [...(options.node ?? []), TASKGATE, ...args], {
        cwd,
        env: { ...env, ...options.env },
        input: options.input,
      });
    return {
      dir: cwd,
      path: (...parts: string[]) => join(cwd, ...parts),
      read: (path: string) => readFileSync(join(cwd, path), 'utf8'),
      write: (files: Record<string, string | Buffer>) => write(cwd, files),
      git: (...args: string[]) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd(),
      sh: (script: string) => execFileSync('sh', ['-c', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' }),
      start,
      /** Runs the built command to its end, whatever its exit code. */
      taskgate: (...args: string[]) => start(args).done,
      /** Runs it with --json, and gives the result or the error. */
      json: async (...args: string[]) => JSON.parse((await start([...args, '--json']).done).stdout),
    };
  }

  /** A git repository with its files in one commit; with no files it has no commit. */
  function repository(name = 'repo', files: Record<string, string | Buffer> = { 'README.md': 'A project.\n' }) {
    const made = folder(name, files);
    made.git('init', '-q');
    if (Object.keys(files).length > 0) made.sh('git add -A && git commit -qm Start');
    return made;
  }

  return { dir, home, bin, env, folder, repository };
}

export type Scratch = ReturnType<typeof scratch>;
export type Folder = ReturnType<Scratch['folder']>;

export function startProcess(program: string, args: string[], { input, ...options }) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((settle) =>
    child.on('close', (code) => settle({ code, ...output })),
  );
  return { child, output, done };
}

function write(dir: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content, { mode: content.toString().startsWith('#!') ? 0o755 : 0o644 });
  }
}
