// A warm server's rows time one round trip over its pipe or socket, with a client that does nothing else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { folderOf } from '../workspace.mjs';

const sizes = [10_000];
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
const free = ({ size }) => size - (size % 3) - 5;

let server;

function start(bench, ...args) {
  server?.child.kill();
  const child = spawn(process.execPath, [bench.command, ...args], { cwd: bench.root, env: bench.env });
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

function startMcp(bench) {
  start(bench, 'mcp');
  return ask('initialize', HELLO);
}

/** The median of several calls in a row, since one alone would time the server's waking from the `node -e 0` before. */
async function typical(count, call, undo) {
  const times = [];
  for (let index = 0; index < count; index++) {
    const began = performance.now();
    await call(index);
    times.push(performance.now() - began);
    await undo?.();
  }
  return times.sort((a, b) => a - b)[count >> 1];
}

const warm = (name, target, count, call, undo) => ({
  ...{ name, target, sizes, setup: startMcp },
  run: (bench) =>
    typical(
      count,
      (index) => call(bench, index),
      () => undo?.(bench),
    ),
});

async function startHttp(bench) {
  start(bench, 'serve', '--port', '0', '--json');
  Object.assign(server, await nextLine());
}

async function open(path) {
  const [response] = await once(get(`${server.url}/api/v1${path}?token=${server.token}`), 'response');
  if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}`);
  return response;
}

function printPeakMemory(name, sample) {
  if (sample !== 16 || process.platform !== 'linux') return;
  const kib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1];
  console.log(`  ${name}: peak memory ${Math.round(kib / 1024)} MiB; target 95`);
}

export default [
  { name: 'MCP start to first answer', target: 5, sizes, run: (bench) => startMcp(bench).then(() => {}) },
  warm('MCP get', 0.01, 200, (bench, index) => tool('task_get', { task: bench.size - index })),
  {
    ...warm('MCP list of 50', 0.033, 200, () => tool('task_list', {})),
    after: (_bench, sample) => printPeakMemory('taskgate mcp', sample),
  },
  warm(
    'MCP claim',
    undefined,
    20,
    (bench) => tool('task_claim', { task: free(bench), as: 'bench' }),
    (bench) => tool('task_release', { task: free(bench) }),
  ),
  { ...warm('MCP create', undefined, 10, () => tool('task_create', { title: 'One more' })), fresh: true },
  {
    name: 'HTTP all tasks',
    ...{ target: 2, sizes, setup: startHttp },
    run: async () => void (await once((await open('/tasks')).resume(), 'end')),
    after: (_bench, sample) => printPeakMemory('taskgate serve', sample),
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
