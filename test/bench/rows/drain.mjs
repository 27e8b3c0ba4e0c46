import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const SLOTS = 4;
const REVIEW_SECONDS = 5;
const APPROVAL = '{"verdict":"approved","criteria":[{"id":"c1","status":"PASS","evidence":"README.md:1"}]}';

function seeded(seed) {
  return () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
}

/** Each task waits on up to two earlier ones. Authors take 2 to 8 seconds, which the drain is not told. */
function unevenGraph(size) {
  const random = seeded(20_270_102);
  return Array.from({ length: size }, (_, index) => ({
    seconds: 2 + Math.floor(random() * 7),
    after: [
      ...new Set([random(), random()].flatMap((draw) => (index > 2 && draw < 0.6 ? Math.floor(random() * index) : []))),
    ],
  }));
}

/** The wall time of starting ready tasks in the order of `ranks`, counting the agents' time alone. */
function makespan(tasks, ranks) {
  const ends = new Map();
  for (let now = 0; ends.size < tasks.length; now++) {
    const free = SLOTS - [...ends.values()].filter((end) => end > now).length;
    const ready = [...tasks.keys()].filter(
      (id) => !ends.has(id) && tasks[id].after.every((other) => ends.get(other) <= now),
    );
    for (const id of ready.sort((a, b) => ranks[a] - ranks[b]).slice(0, free))
      ends.set(id, now + tasks[id].seconds + REVIEW_SECONDS);
  }
  return Math.max(...ends.values());
}

function bestOf(tasks) {
  const random = seeded(1);
  return Math.min(...Array.from({ length: 3000 }, () => makespan(tasks, tasks.map(random))));
}

function waveByWave(tasks) {
  const depth = (id) => Math.max(0, ...tasks[id].after.map((other) => depth(other) + 1));
  const waves = [...new Set([...tasks.keys()].map(depth))].map((level) => tasks.filter((_, id) => depth(id) === level));
  return waves.reduce((sum, wave) => sum + bestOf(wave.map((task) => ({ ...task, after: [] }))), 0);
}

/** The bench's own first task is cancelled, so the new ones are numbered from 2. */
function prepare(bench, tasks, author, reviewer) {
  const agent = (script, family) => ({ command: ['sh', '-c', script], family });
  const agents = {
    a: agent(`${author}; echo x > t$TASKGATE_TASK.txt`, 'one'),
    r: agent(`${reviewer}; echo '${APPROVAL}'`, 'two'),
  };
  writeFileSync(
    join(bench.root, 'taskgate.yaml'),
    JSON.stringify({ author: 'a', reviewer: 'r', checks: ['true'], agents }),
  );
  bench.taskgate('set-status', 1, 'cancelled');
  for (const { after } of tasks) bench.taskgate('add', 'A part', ...after.flatMap((id) => ['--after', id + 2]));
}

const drainRecord = (bench) => JSON.parse(bench.taskgate('drain-status', '--json')).drains[0];

export default [
  {
    name: 'drain of an uneven 24-task graph',
    sizes: [1],
    fresh: true,
    figures(bench) {
      const tasks = unevenGraph(24);
      const pause = `case $TASKGATE_TASK in ${tasks.map(({ seconds }, id) => `${id + 2}) sleep ${seconds};;`).join(' ')} esac`;
      prepare(bench, tasks, pause, `sleep ${REVIEW_SECONDS}`);
      const began = performance.now();
      bench.taskgate('drain', '--concurrency', SLOTS);
      const [seconds, best] = [(performance.now() - began) / 1000, bestOf(tasks)];

      // From a slot's coming free to the next task's taking it, where one was taken at once.
      const spans = drainRecord(bench).tasks.flatMap((task) => task.spans);
      const gaps = spans.flatMap(({ slot, to }) =>
        spans.flatMap((next) => (next.slot === slot && next.from >= to && next.from - to < 2000 ? next.from - to : [])),
      );
      return [
        { name: 'drain of 24 tasks, s', value: seconds, target: Number((best * 1.15).toFixed(1)) },
        { name: '  over the best schedule', value: seconds / best, target: 1.15 },
        { name: '  wave by wave would take, s', value: waveByWave(tasks) },
        { name: '  median slot refill, ms', value: gaps.sort((a, b) => a - b)[gaps.length >> 1], target: 100 },
      ];
    },
  },
  {
    name: 'drain of 500 instant tasks',
    sizes: [1],
    fresh: true,
    async figures(bench) {
      prepare(bench, Array(500).fill({ after: [] }), ':', ':');
      const began = performance.now();
      const drain = spawn(process.execPath, [bench.command, 'drain', '--concurrency', SLOTS], {
        cwd: bench.root,
        env: bench.env,
        stdio: 'ignore',
      });
      const ended = once(drain, 'exit');
      const memory = [];
      for (await sleep(2000); drain.exitCode === null; await sleep(2000)) {
        const status = `/proc/${drainRecord(bench).supervisor.pid}/status`;
        const kib = existsSync(status) && /VmRSS:\s+(\d+)/.exec(readFileSync(status, 'utf8'))?.[1];
        if (kib) memory.push(kib / 1024);
      }
      if ((await ended)[0] !== 0) throw new Error('The drain did not land every task.');
      const half = memory.length >> 1;
      const left = ['checkouts', 'notebooks'].flatMap((name) =>
        readdirSync(join(bench.env.HOME, '.local/state/taskgate', name)),
      );
      return [
        { name: 'drain of 500 instant tasks, s', value: (performance.now() - began) / 1000 },
        { name: '  peak MiB, first half', value: Math.max(...memory.slice(0, half)) },
        { name: '  peak MiB, second half', value: Math.max(...memory.slice(half)) },
        { name: '  folders left behind', value: left.length, target: 0 },
      ];
    },
  },
];
