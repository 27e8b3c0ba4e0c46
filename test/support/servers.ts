import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { type Folder, type Scratch, scratch, TASKGATE } from './scratch.ts';

/** Starts the built server on a free loopback port. */
export async function serve(folder: Folder, args: string[] = [], env = {}) {
  const started = folder.start(['serve', '--port', '0', '--json', ...args], { env });
  await Promise.race([once(started.child.stdout, 'data'), started.done]);
  if (started.child.exitCode !== null) throw new Error(started.output.stderr);
  const { url, token, link } = JSON.parse(started.output.stdout);
  return { ...started, ...clientOf(url, token), url, token, link, as: (other) => clientOf(url, other) };
}

export type Server = Awaited<ReturnType<typeof serve>>;

function clientOf(url: string, token?: string) {
  const authorization = token ? { authorization: `Bearer ${token}` } : {};

  /** node:http, because fetch will not send a Host or an Origin of our choosing. */
  async function open(method: string, path: string, body?, headers = {}) {
    const outgoing = request(url + path, { method, headers: { ...authorization, ...headers }, agent: false });
    onTestFinished(() => void outgoing.destroy());
    outgoing.on('error', () => {}).end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    return (await once(outgoing, 'response'))[0].on('error', () => {});
  }

  async function send(method: string, path: string, body?, headers = {}) {
    const response = await open(method, path, body, headers);
    const raw = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(raw) : raw };
  }

  async function events(headers = {}, path = '/api/v1/events') {
    const response = await open('GET', path, undefined, headers);
    const stream = { response, seen: [], lastId: undefined, closed: false };
    let unread = '';
    response.setEncoding('utf8').on('close', () => (stream.closed = true));
    response.on('data', (chunk) => {
      const frames = (unread + chunk).split('\n\n');
      unread = frames.pop();
      for (const frame of frames) {
        const { event, id, data } = Object.fromEntries(frame.split('\n').map((line) => line.split(/: (.*)/s)));
        stream.lastId = id ?? stream.lastId;
        if (event) stream.seen.push({ event, ...JSON.parse(data) });
      }
    });
    const until = (wanted: object) => expect.poll(() => stream.seen).toContainEqual(expect.objectContaining(wanted));
    await until({ event: 'ready' });
    return Object.assign(stream, { until });
  }

  return {
    ...{ open, send, events },
    api: (method: string, path: string, body?, headers?) => send(method, `/api/v1${path}`, body, headers),
    /** The result, or the error. */
    call: async (name: string, input = {}) => (await send('POST', `/api/v1/operations/${name}`, input)).body,
    mcp: (query = '', options?) =>
      connect(
        new StreamableHTTPClientTransport(new URL(`${url}/mcp${query}`), { requestInit: { headers: authorization } }),
        options,
      ),
  };
}

/** The SDK's client, on the built command's pipes. */
export function stdioMcp(box: Scratch, folder: Folder, args: string[] = [], env = {}, options?) {
  const command = { command: process.execPath, args: [TASKGATE, 'mcp', ...args] };
  return connect(new StdioClientTransport({ ...command, cwd: folder.dir, env: { ...box.env, ...env } }), options);
}

async function connect(transport, options?) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return {
    client,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    /** The result, or the error. Exactly the errors must be marked as such. */
    async call(name: string, input = {}) {
      const { content, isError = false } = await client.callTool({ name, arguments: input });
      const result = JSON.parse(content[0].text);
      expect(isError).toBe('error_code' in result);
      return result;
    },
  };
}

/** A server with an admin, a member, a reader, and an admin that is an agent. */
export async function hostedServer(files = {}, args: string[] = []) {
  const box = scratch();
  const repo = box.repository('repo', { 'taskgate.yaml': '', ...files });
  const { token } = await repo.json('user', 'add', 'admin', '--role', 'admin');
  const server = await serve(repo, args);
  const tokens = { admin: token };
  const others = [
    { name: 'member', email: 'member@example.com' },
    { name: 'reader', role: 'reader' },
    { name: 'robot', role: 'admin', agent: true },
  ];
  for (const user of others) tokens[user.name] = (await server.as(token).call('user_create', user)).token;
  const [admin, member, reader, robot] = Object.values(tokens).map(server.as);
  return { box, repo, server, tokens, admin, member, reader, robot };
}

const VERDICT = JSON.stringify({
  verdict: 'approved',
  criteria: [{ id: 'c1', status: 'PASS', evidence: 'README.md:1 is as it should be' }],
  findings: [],
});

/** A repository's files, with two scripted agents. The author waits for as long as the file `hold` exists. */
export const scriptedAgents = (hold = '/nonexistent', settings = 'sandbox: none') => ({
  'README.md': 'A project.\n',
  'author.sh': `while [ -e ${hold} ]; do sleep 0.05; done; echo done > "work-$TASKGATE_TASK.txt"\n`,
  'reviewer.sh': `echo '${VERDICT}'\n`,
  'taskgate.yaml': `${settings}
author: writer
reviewer: judge
agents:
  writer: { command: [sh, author.sh], family: one }
  judge: { command: [sh, reviewer.sh], family: two }
`,
});
