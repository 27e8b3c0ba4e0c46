// One server at a time that speaks in lines of JSON, with a client that does nothing else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

let server;
process.on('exit', () => signalServer());

export function startServer(args, options) {
  signalServer();
  const child = spawn(process.execPath, args, { ...options, stdio: ['pipe', 'pipe', 'ignore'] });
  for (const handle of [child, child.stdin, child.stdout]) handle.unref();
  server = { child, lines: createInterface({ input: child.stdout }) };
}

export function signalServer(signal = 'SIGTERM') {
  return server?.child.kill(signal);
}

export async function nextLine() {
  server.child.stdout.ref();
  const [line] = await once(server.lines, 'line');
  server.child.stdout.unref();
  return JSON.parse(line);
}

export async function ask(method, params) {
  server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
  const { result, error } = await nextLine();
  if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
  return result;
}

export const tool = (name, input) => ask('tools/call', { name, arguments: input });

export async function startMcp(args, options) {
  startServer(args, options);
  await ask('initialize', HELLO);
}

export function peakMebibytes() {
  return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1] / 1024;
}

/** The median of several calls in a row, since one alone would time the server's waking from the `node -e 0` before. */
export async function typical(count, call) {
  const times = [];
  for (let index = 0; index < count; index++) {
    const began = performance.now();
    await call(index);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[count >> 1];
}
