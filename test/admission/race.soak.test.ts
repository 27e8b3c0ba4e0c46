import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { callOperation } from '../../src/operations/table.ts';
import { times } from '../support/backlog.ts';
import { describeWith } from '../support/needs.ts';
import { FULL, LONG } from '../support/sample.ts';
import { PROJECT, scratch } from '../support/scratch.ts';
import { scriptedWorkspace } from '../support/scripted.ts';

const OTHER_NAMESPACE = 'bwrap --dev-bind / / --unshare-pid --proc /proc --die-with-parent'.split(' ');
const ONE_WINNER = [...times(19, () => 'repository_held'), 'won'];

/** Ten tasks in each of two workspaces, and the repository that they all want. */
async function twentyTasks() {
  const area = scratch();
  const spaces = ['one', 'two'].map((name) => scriptedWorkspace({ area, name, author: 'mark author; await go' }));
  const tasks = spaces.flatMap((space) => times(10, (index) => ({ space, id: `${index + 1}` })));
  for (const { space, id } of tasks) {
    await callOperation('task_create', { title: `Task ${id}` }, { cwd: space.dir, env: {}, actor: 'tester' });
  }
  return { area, spaces, tasks, repo: area.repository() };
}

test('of twenty authors launched at once from two workspaces, one starts', async () => {
  const { spaces, tasks, repo } = await twentyTasks();
  const answers = await Promise.all(tasks.map(({ space, id }) => space.json('author', id, '--repo', repo.dir)));
  expect(answers.map(({ error_code = 'won' }) => error_code).sort()).toEqual(ONE_WINNER);
  await expect.poll(() => spaces.flatMap((space) => space.marked('author'))).toHaveLength(1);
  const { space, id } = tasks[answers.findIndex(({ error_code }) => !error_code)];
  await space.taskgate('stop', id);
});

describeWith(['bubblewrap'], 'with every other task in a PID namespace of its own', () => {
  test('one of twenty wins each round, also past a paused holder of the lock', LONG, async () => {
    const { area, tasks, repo } = await twentyTasks();
    const outfile = join(area.dir, 'contender.cjs');
    buildSync({ entryPoints: [join(PROJECT, 'test/support/contender.ts')], bundle: true, platform: 'node', outfile });
    const contenders = tasks.map(({ space, id }, index) => {
      const argv = [...(index % 2 ? OTHER_NAMESPACE : []), process.execPath, outfile, space.dir, id, repo.dir];
      const child = spawn(argv[0], argv.slice(1), { env: area.env, stdio: ['pipe', 'pipe', 'inherit'] });
      onTestFinished(() => void child.kill('SIGKILL'));
      const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      const ended = new Promise((done) =>
        child.on('exit', (code, signal) => done(`${index} ended: ${signal ?? code}`)),
      );
      const answer = async () => (await lines.next()).value ?? ended;
      return {
        child,
        answer,
        ask: (order: string) => new Promise((sent) => child.stdin.write(`${order}\n`, sent)).then(answer),
      };
    });
    const [sleeper, ...others] = contenders;
    const race = (racers) => Promise.all(racers.map(({ ask }) => ask('claim')));

    /** It has found the repository free, and its lock goes stale while the others race. */
    async function raceWithSleeper() {
      expect(await sleeper.ask('pause')).toBe('paused');
      mkdirSync(repo.path('.git/taskgate/admission.jsonl.lock'), { recursive: true });
      const answers = await race(others);
      const waking = setInterval(() => sleeper.child.kill('SIGCONT'), 20);
      return [await sleeper.answer().finally(() => clearInterval(waking)), ...answers];
    }

    for (const isPaused of [...times(FULL ? 100 : 10, () => false), ...times(FULL ? 100 : 1, () => true)]) {
      const answers = await (isPaused ? raceWithSleeper() : race(contenders));
      expect(answers.toSorted()).toEqual(ONE_WINNER);
      await contenders[answers.indexOf('won')].ask('leave');
    }
  });
});
