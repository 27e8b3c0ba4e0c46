import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callOperation } from '../../src/operations/table.ts';
import { PROJECT, scratch, startProcess, TASKGATE } from '../support/scratch.ts';
import { type Cast, scriptedWorkspace } from '../support/scripted.ts';

export const SAMPLE = join(PROJECT, 'test/fixtures/task-agent-workspace');

/** The workspace that task-agent wrote, under a scratch root. Scripts stand in for codex (the reviewer) and claude. */
export function sample(cast: Cast = {}) {
  const area = scratch();
  const moved = (text: string) => text.replaceAll('/srv/example', area.dir);
  const agents = {
    codex: { command: [join(area.bin, 'workspace-reviewer')], family: 'Codex' },
    claude: { command: [join(area.bin, 'workspace-author')], family: 'Claude' },
  };
  const settings = { author: 'claude', reviewer: 'codex', agents, ...cast.settings };
  const workspace = scriptedWorkspace({ area, reviewer: 'approve a.txt:1', ...cast, settings });
  cpSync(join(SAMPLE, 'workspace'), workspace.dir, { recursive: true });
  for (const path of filesUnder(workspace.path('tasks'))) writeFileSync(path, moved(readFileSync(path, 'utf8')));
  for (const [, time, path] of readFileSync(join(SAMPLE, 'mtimes.tsv'), 'utf8').matchAll(/(.+)\t(.+)/g))
    utimesSync(workspace.path(path), Number(time), Number(time));

  const [shop, handbook] = ['shop', 'handbook'].map((name) => {
    const repo = area.folder(`repos/${name}`);
    repo.git('clone', '-q', '-b', 'main', join(SAMPLE, `repos/${name}.bundle`), '.');
    return repo;
  });
  shop.sh(`echo 'rounding: half-even' >> a.txt; echo staged > staged.txt; git add staged.txt
    echo 'черновик' > заметка.md; printf '#!/bin/sh\\n' > run.sh; chmod 755 run.sh; ln -s a.txt link`);
  const call = (name, input) => callOperation(name, input, { cwd: workspace.dir, env: {}, actor: 'tester' });
  return {
    ...workspace,
    ...{ shop, handbook, call },
    expected: (name: string) => JSON.parse(moved(readFileSync(join(SAMPLE, 'expected', name), 'utf8'))),
    /** The reasons for which a task may not write a repository. */
    blockers: async (task: number, repo = shop) =>
      (await call('task_admission', { task, repo: repo.dir })).blockers.map(({ reason }) => reason),
    edit: (id: number, name: string, change: (text: string) => string) =>
      workspace.write({ [workspace.file(id, name)]: change(workspace.read(workspace.file(id, name))) }),
  };
}

/** Runs the command under one of its other names, from a folder that is not the root. */
export function underName(workspace, name: string) {
  const { area } = workspace;
  symlinkSync(TASKGATE, join(area.bin, name));
  const options = { cwd: area.home, env: { ...area.env, TASK_AGENT_ROOT: workspace.dir }, input: undefined };
  return (...args: string[]) => startProcess(join(area.bin, name), args, options).done;
}

export function filesUnder(dir: string) {
  const paths = readdirSync(dir, { recursive: true }).map((name) => join(dir, String(name)));
  return paths.filter((path) => statSync(path).isFile());
}
