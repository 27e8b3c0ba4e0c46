import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const APPROVAL = { verdict: 'approved', criteria: [{ id: 'c1', status: 'PASS', evidence: 'work.txt:1' }] };
const WRITES = 'sleep 0.05; cat /proc/uptime > work.txt';

/** Confined command agents, in a repository of so many files. */
export const withAgents =
  (files, author = WRITES) =>
  (bench) => {
    const agents = {
      writer: { command: ['sh', '-c', author], family: 'one' },
      critic: { command: ['sh', '-c', `sleep 0.05; echo '${JSON.stringify(APPROVAL)}'`], family: 'two' },
    };
    writeFileSync(join(bench.root, 'taskgate.yaml'), JSON.stringify({ author: 'writer', reviewer: 'critic', agents }));
    for (let file = 0; file < files; file++) {
      const dir = join(bench.root, 'src', `${Math.floor(file / 100)}`);
      mkdirSync(dir, { recursive: true });
      writeFileSync(join(dir, `${file}.txt`), `File ${file}\n`);
    }
    // Git reads a file again for as long as it is no older than the index.
    bench.sh('sleep 1; git add -A && git -c gc.auto=0 commit -qm Files');
  };

/** The newest task has an unreviewed change in the repository. */
const held = (files) => (bench) => {
  withAgents(files)(bench);
  bench.taskgate('author', bench.size, '--foreground');
};
const addTask = (bench) => void bench.taskgate('add', 'One more task');
const added = ({ size }, sample) => size + sample + 1;
const state = ({ size }) => ['state', size];
const admission = ['admission', 1, '--repo', '.'];

export default [
  { name: 'state', target: 1.5, args: state },
  { name: 'state, measuring 1,000 files', target: 2.2, fresh: true, setup: held(1000), args: state },
  { name: 'admission, 1,000 files, free', target: 2.5, fresh: true, setup: withAgents(1000), args: admission },
  { name: 'admission, 1,000 files, held', target: 2.5, fresh: true, setup: held(1000), args: admission },
  { name: 'admission, 50,000 files, free', target: 5.5, fresh: true, setup: withAgents(50_000), args: admission },
  { name: 'admission, 50,000 files, held', target: 5.5, fresh: true, setup: held(50_000), args: admission },
  {
    ...{ name: 'author returns', target: 7, fresh: true, samples: 7, setup: withAgents(100), before: addTask },
    args: (bench, sample) => ['author', added(bench, sample)],
    after(bench, sample) {
      bench.taskgate('wait', added(bench, sample));
      bench.taskgate('set-status', added(bench, sample), 'cancelled');
    },
  },
  {
    ...{ name: 'run to completed', target: 17, fresh: true, samples: 7, setup: withAgents(100), before: addTask },
    args: (bench, sample) => ['run', added(bench, sample)],
  },
  {
    name: 'watcher',
    sizes: [100],
    fresh: true,
    setup: withAgents(100, 'while :; do echo Thinking it over; sleep 0.2; done'),
    async figures(bench) {
      const { watcher_pid } = JSON.parse(bench.taskgate('author', bench.size, '--json'));
      const read = (file) => readFileSync(`/proc/${watcher_pid}/${file}`, 'utf8');
      const ticks = () =>
        read('stat')
          .split(' ')
          .slice(13, 15)
          .reduce((user, system) => Number(user) + Number(system));
      try {
        await sleep(1000);
        const before = ticks();
        await sleep(10_000);
        return [
          { name: "watcher's CPU, % of a core", value: (ticks() - before) / 10, target: 1 },
          { name: "watcher's peak memory, MiB", value: /VmHWM:\s+(\d+)/.exec(read('status'))[1] / 1024, target: 60 },
        ];
      } finally {
        bench.taskgate('stop', bench.size);
      }
    },
  },
];
