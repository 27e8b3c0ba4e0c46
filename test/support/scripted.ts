import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { type Folder, type Scratch, scratch } from './scratch.ts';

/** One `sh` script, or one for each round, of which the last repeats. */
type Script = string | string[];

/**
 * What every script can call. `mark NAME` tells the test that it got this far, and `await NAME` waits for the test's
 * `signal(NAME)`; both need `sandbox: none`. A verdict judges one criterion and cites work.txt.
 */
const LIBRARY = `
mark() { echo "$$" >> "$MARKS/$1"; }
await() { until [ -e "$MARKS/$1" ]; do [ -d "$MARKS" ] || exit 1; sleep 0.02; done; }
approve() { echo '{"verdict":"approved","criteria":[{"id":"c1","status":"PASS","evidence":"'"\${1:-work.txt:1}"'"}]}'; }
rework() {
  echo '{"verdict":"rework","criteria":[{"id":"c1","status":"FAIL","evidence":"work.txt:1"}],"findings":[{"id":"f1","severity":"blocking","file":"work.txt","line":1,"summary":"'"\${1:-Mend it}"'"}]}'
}
`;

export const WRITES = 'echo "round $TASKGATE_ROUND" > work.txt';
export const ONE_REWORK = ['implementation', 'review', 'rework', 'review', 'completed'];

export type Cast = {
  author?: Script;
  reviewer?: Script;
  /** Merged into taskgate.yaml. `sandbox` is `none` unless given, so that most tests need no bubblewrap. */
  settings?: object;
  /** Committed with taskgate.yaml. */
  files?: Record<string, string | Buffer>;
  area?: Scratch;
  name?: string;
};

/** A repository that is its own workspace, with scripted command agents. By default they write work.txt and approve. */
export function scripted({
  area = scratch(),
  name = 'repo',
  files = { 'README.md': 'A project.\n' },
  ...cast
}: Cast = {}) {
  const agents = scriptedAgents(area, name, cast);
  const repo = area.repository(name, { ...files, 'taskgate.yaml': agents.yaml });
  return { ...repo, ...agents, ...workspaceIn(repo), area };
}

/** The same agents for a workspace that lies outside any repository. */
export function scriptedWorkspace({ area = scratch(), name = 'workspace', ...cast }: Cast = {}) {
  const agents = scriptedAgents(area, name, cast);
  const folder = area.folder(name, { 'taskgate.yaml': agents.yaml });
  return { ...folder, ...agents, ...workspaceIn(folder), area };
}

function scriptedAgents(area: Scratch, name: string, { author = WRITES, reviewer = 'approve', settings }: Cast) {
  const marks = area.folder(`${name}-marks`);
  const bin = area.folder('bin');
  /** Replaces what an agent does from its next run on. */
  const script = (role: 'author' | 'reviewer', rounds: Script) => {
    const cases = [rounds]
      .flat()
      .map((body, index, all) => `${index + 1 < all.length ? index + 1 : '*'})\n${body}\n;;`);
    const text = `#!/bin/sh\nMARKS='${marks.dir}'\n${LIBRARY}\ncase $TASKGATE_ROUND in\n${cases.join('\n')}\nesac\n`;
    bin.write({ [`${name}-${role}`]: text });
    return [bin.path(`${name}-${role}`)];
  };
  const agents = {
    writer: { command: script('author', author), family: 'acme' },
    critic: { command: script('reviewer', reviewer), family: 'zenith' },
  };
  /** The pid of the script at each `mark NAME`. */
  const marked = (mark: string) =>
    (existsSync(marks.path(mark)) ? (marks.read(mark).match(/\d+/g) ?? []) : []).map(Number);
  return {
    yaml: JSON.stringify({ author: 'writer', reviewer: 'critic', sandbox: 'none', agents, ...settings }, null, 2),
    script,
    marked,
    signal: (mark: string) => marks.write({ [mark]: '' }),
    async reached(mark: string, times = 1) {
      await expect.poll(() => marked(mark).length).toBeGreaterThanOrEqual(times);
      return marked(mark)[times - 1];
    },
  };
}

function workspaceIn(folder: Folder) {
  const folders = () => (existsSync(folder.path('tasks')) ? readdirSync(folder.path('tasks')) : []);
  const file = (id: number, name: string) =>
    `tasks/${folders().find((dir) => Number.parseInt(dir, 10) === id)}/${name}`;
  const launch = (id: number) => JSON.parse(folder.read(file(id, '.runner/runner.json'))).launch;
  // A test that fails half-way must leave no watcher behind. TERM makes it take its agent along.
  onTestFinished(async () => {
    const ids = folders().map((dir) => Number.parseInt(dir, 10));
    const launches = ids.filter((id) => existsSync(folder.path(file(id, '.runner/runner.json')))).map(launch);
    for (const { watcher } of launches.filter((found) => found && !found.ending)) {
      if (watcher.pid !== process.pid && isAlive(watcher.pid, watcher.start)) process.kill(watcher.pid, 'SIGTERM');
    }
  });
  return {
    file,
    launch,
    /** The whole lines of one of a task's JSON Lines files. */
    records: (id: number, name: string) => recordsOf(folder.path(file(id, name))),
    ledger: () => recordsOf(folder.path('.git/taskgate/admission.jsonl')),
    phases: (id: number) => JSON.parse(folder.read(file(id, 'phases.json'))).history.map(({ phase }) => phase),
    async killWatcher(id: number) {
      const { pid } = launch(id).watcher;
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => isAlive(pid)).toBe(false);
    },
  };
}

function recordsOf(path: string) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/** Asks the kernel, and not the product. A zombie is dead. */
export function isAlive(pid: number, start?: string) {
  try {
    const fields = readFileSync(join('/proc', `${pid}`, 'stat'), 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    // A killed process shows as a zombie a moment before its other threads have gone.
    return (fields[0] !== 'Z' || Number(fields[17]) > 1) && (start === undefined || fields[19] === start);
  } catch {
    return false;
  }
}
