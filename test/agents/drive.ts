import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { Activity, AgentRequest } from '../../src/agents/agent.ts';
import { findAgent } from '../../src/agents/registry.ts';
import { requireRepository } from '../../src/git/repository.ts';
import { readerConfinement, writerConfinement } from '../../src/sandbox/policy.ts';
import type { Folder, Scratch } from '../support/scratch.ts';

type Options = Partial<AgentRequest> & { repos: Folder[]; protect?: string[]; agents?: object };

/** Starts one run of an agent as the watcher does, without a task around it. */
export function drive(box: Scratch, name: string, { repos, protect = [], agents = {}, ...overrides }: Options) {
  const agent = findAgent(name, agents as never);
  const { role = 'author' } = overrides;
  const repositories = repos.map(({ dir }) => requireRepository(dir));
  const notebook = box.folder('home/.local/state/taskgate/notebooks/this').dir;
  const scope = { repositories, notebook, protect, env: box.env };
  const request: AgentRequest = {
    role,
    repositories,
    notebook,
    runDir: mkdtempSync(join(box.dir, "a run's - $x ")),
    confinement: role === 'author' ? writerConfinement({ ...scope, writable: [] }) : readerConfinement(scope),
    env: box.env,
    ...overrides,
  };
  const { argv, cwd, env } = agent.invocation(request);
  const child = spawn(argv[0], argv.slice(1), { cwd, env, detached: true });
  child.stdin.on('error', () => {}).end('Do the task.');
  const reader = agent.reader(request);
  const activities: Activity[] = [];
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  createInterface(child.stdout).on('line', (line) => activities.push(...reader.read(line)));
  const done = new Promise<number | null>((settle) => child.on('close', settle)).then((exitCode) => {
    agent.cleanUp?.(request);
    const log = activities.map(({ kind, text }) => `${kind}: ${text}`).join('\n');
    const outputs = activities.flatMap(({ kind, text }) => (kind === 'output' ? text : [])).join('\n');
    return {
      ...reader.progress(),
      conclusion: reader.conclude({ exitCode, stderr }),
      activities,
      log,
      outputs,
      stderr,
    };
  });
  const kill = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-(child.pid as number), 'SIGKILL');
    return done;
  };
  onTestFinished(async () => void (await kill()));
  return { reader, activities, done, kill, env, argv, request };
}
