import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { type Cast, isAlive, scripted } from '../support/scripted.ts';

/** For NODE_OPTIONS. */
export const WITH_CLOCK = `--require ${JSON.stringify(fileURLToPath(new URL('clock.cjs', import.meta.url)))}`;

/** Each task writes a file of its own, so that none conflicts with another. */
export const OWN_FILE = 'mark author-$TASKGATE_TASK; echo "task $TASKGATE_TASK" > "t$TASKGATE_TASK.txt"';
export const APPROVES = 'mark review-$TASKGATE_TASK; approve README.md:1';

/** A scripted repository with tasks 1, 2, …, each given as the further arguments of its `add`. */
export async function backlog(tasks: string[][], cast: Cast = {}) {
  const repo = scripted({ author: OWN_FILE, reviewer: APPROVES, ...cast });
  for (const [index, args] of tasks.entries()) await repo.taskgate('add', `Task ${index + 1}`, ...args);
  const names = (dir: string) => (existsSync(dir) ? readdirSync(dir) : []);
  const drains = () =>
    names(repo.path('.state/drains'))
      .filter((name) => name.endsWith('.json'))
      .map((name) => JSON.parse(repo.read(`.state/drains/${name}`)));
  onTestFinished(() => {
    for (const { supervisor } of drains())
      if (isAlive(supervisor.pid, supervisor.start)) process.kill(supervisor.pid, 'SIGTERM');
  });
  return {
    ...repo,
    drains,
    /** The subjects on a branch since the first commit, oldest first. */
    landed: (branch = 'main') => repo.git('log', '--reverse', '--format=%s', branch).split('\n').slice(1),
    statuses: async () => (await repo.json('list')).reverse().map((row) => row.status_detail ?? row.status),
    checkouts: () => names(join(repo.area.home, '.local/state/taskgate/checkouts')),
    refs: () => repo.git('for-each-ref', '--format=%(refname)').split('\n'),
  };
}
