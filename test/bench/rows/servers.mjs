// A warm server's rows time one round trip over its pipe or socket, with a client that does nothing else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { folderOf } from '../workspace.mjs';

const SYNC_TIME = fileURLToPath(new URL('../sync-time.cjs', import.meta.url));
const LAST_SAMPLE = 16;
const sizes = [10_000];
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
const free = ({ size }) => size - (size % 3) - 5;

let server;

function start(bench, args, node = []) {
  server?.child.kill();
  const child = spawn(process.execPath, [...node, bench.command, ...args], { cwd: bench.root, env: bench.env });
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) handle.unref();
  server = { child, lines: createInterface({ input: child.stdout }) };
}
process.on('exit', () => server?.child.kill());

async function nextLine() {
  server.child.stdout.ref();
  const [line] = await once(server.lines, 'line');
  server.child.stdout.unref();
  return JSON.parse(line);
}

async function ask(method, params) {
  server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
  const { result, error } = await nextLine();
  if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
  return result;
}

const tool = (name, input) => ask('tools/call', { name, arguments: input });

function startMcp(bench, node) {
  start(bench, ['mcp'], node);
  return ask('initialize', HELLO);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(call) {
  const began = performance.now();
  await call();
  return performance.now() - began;
}

/** A sample is many calls in a row, since one alone would time the server's waking after the `node -e 0` before it. */
const reading = (name, target, call) => ({
  ...{ name, target, sizes, setup: startMcp },
  async run(bench) {
    const times = [];
    for (let index = 0; index < 200; index++) times.push(await timed(() => call(bench, index)));
    return median(times);
  },
});

/** A write's target is not in N, but in the time of its own syncs. */
function writing(name, call, undo) {
  const ratios = [];
  const inSyncs = () => server.child.kill('SIGUSR2') && nextLine();
  return {
    ...{ name, sizes, setup: (bench) => startMcp(bench, ['-r', SYNC_TIME]) },
    async run(bench) {
      await inSyncs();
      const time = await timed(() => call(bench));
      ratios.push(time / (await inSyncs()));
      await undo?.(bench);
      return time;
    },
    after(_bench, sample) {
      if (sample === LAST_SAMPLE)
        console.log(`  ${name}: ${median(ratios).toFixed(1)} times its own syncs; target 1.5`);
    },
  };
}

async function startHttp(bench) {
  start(bench, ['serve', '--port', '0', '--json']);
  Object.assign(server, await nextLine());
}

async function open(path) {
  const [response] = await once(get(`${server.url}/api/v1${path}?token=${server.token}`), 'response');
  if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}`);
  return response;
}

function printPeakMemory(name, sample) {
  if (sample !== LAST_SAMPLE || process.platform !== 'linux') return;
  const kib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1];
  console.log(`  ${name}: peak memory ${Math.round(kib / 1024)} MiB; target 95`);
}

export default [
  { name: 'MCP start to first answer', target: 5, sizes, run: (bench) => startMcp(bench).then(() => {}) },
  reading('MCP get', 0.01, (bench, index) => tool('task_get', { task: bench.size - index })),
  {
    ...reading('MCP list of 50', 0.033, () => tool('task_list', {})),
    after: (_bench, sample) => printPeakMemory('taskgate mcp', sample),
  },
  writing(
    'MCP claim',
    (bench) => tool('task_claim', { task: free(bench), as: 'bench' }),
    (bench) => tool('task_release', { task: free(bench) }),
  ),
  writing('MCP create', () => tool('task_create', { title: 'One more' })),
  {
    name: 'HTTP all tasks',
    ...{ target: 2, sizes, setup: startHttp },
    run: async () => void (await once((await open('/tasks')).resume(), 'end')),
    after: (_bench, sample) => printPeakMemory('taskgate serve', sample),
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
