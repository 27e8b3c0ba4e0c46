// A warm server's rows time one round trip over its pipe or socket.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ask, nextLine, peakMebibytes, signalServer, startMcp, startServer, tool, typical } from '../line-server.mjs';
import { folderOf } from '../workspace.mjs';

const SYNC_TIME = fileURLToPath(new URL('../sync-time.cjs', import.meta.url));
const WRITES = 20;
const sizes = [10_000];
const free = ({ size }) => size - (size % 3) - 5;

let server;

const serveMcp = ({ command, root, env }, node = []) => startMcp([...node, command, 'mcp'], { cwd: root, env });

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const reading = (name, target, call) => ({
  ...{ name, target, sizes, setup: (bench) => serveMcp(bench) },
  run: (bench) => typical(200, (index) => call(bench, index)),
});

/** A write's target is not in N, but in the time of its own syncs. */
function writing(name, call) {
  const ratios = [];
  const inSyncs = () => signalServer('SIGUSR2') && nextLine();
  return {
    ...{ name, sizes, fresh: true, setup: (bench) => serveMcp(bench, ['-r', SYNC_TIME]) },
    async run(bench, sample) {
      await inSyncs();
      const began = performance.now();
      const time = await typical(WRITES, (index) => call(bench, sample * WRITES + index));
      ratios.push((performance.now() - began) / (await inSyncs()));
      return time;
    },
    beside: () => [{ name: '  in times its own syncs', value: median(ratios), target: 1.5 }],
  };
}

async function startHttp(bench) {
  startServer([bench.command, 'serve', '--port', '0', '--json'], { cwd: bench.root, env: bench.env });
  server = await nextLine();
}

async function open(path) {
  const [response] = await once(get(`${server.url}/api/v1${path}?token=${server.token}`), 'response');
  if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}`);
  return response;
}

const peakMemory = () => [{ name: "  the server's peak MiB", value: peakMebibytes(), target: 95 }];

export default [
  { name: 'MCP start to first answer', target: 5, sizes, run: (bench) => serveMcp(bench) },
  // What the SDK takes to answer anything at all.
  reading('MCP ping', undefined, () => ask('ping', {})),
  reading('MCP get', 0.01, (bench, index) => tool('task_get', { task: bench.size - index })),
  {
    ...reading('MCP list of 50', 0.033, () => tool('task_list', {})),
    beside: peakMemory,
  },
  writing('MCP claim', (bench, count) => tool('task_claim', { task: free(bench) - 3 * count, as: 'bench' })),
  {
    ...{ name: 'MCP tools/list', sizes: [100], setup: (bench) => serveMcp(bench) },
    figures: async () => [
      { name: 'MCP tools/list, KB', value: JSON.stringify(await ask('tools/list', {})).length / 1000, target: 4.4 },
    ],
  },
  writing('MCP create', () => tool('task_create', { title: 'One more' })),
  {
    name: 'HTTP all tasks',
    ...{ target: 2, sizes, setup: startHttp },
    run: async () => void (await once((await open('/tasks')).resume(), 'end')),
    beside: peakMemory,
  },
  {
    name: 'HTTP all tasks, first time',
    ...{ sizes, samples: 3, before: startHttp },
    run: async () => void (await once((await open('/tasks')).resume(), 'end')),
  },
  {
    name: 'HTTP event after a hand edit',
    // 250 ms.
    ...{ target: 8, sizes, setup: startHttp },
    async run({ root }) {
      const stream = await open('/events');
      const began = performance.now();
      appendFileSync(join(root, 'tasks', folderOf(5), 'task.md'), 'One more line.\n');
      for await (const chunk of stream) if (chunk.includes(folderOf(5))) break;
      return performance.now() - began;
    },
  },
];
