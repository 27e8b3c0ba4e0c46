import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { withoutAgentMarkers } from '../../src/agents/caller.ts';
import { findAgent } from '../../src/agents/registry.ts';
import { describeWith } from '../support/needs.ts';
import { realAgent, VENDORS } from '../support/real-agents.ts';
import { PROJECT, type Scratch, scratch } from '../support/scratch.ts';
import { drive } from './drive.ts';

/** A stand-in that prints the events in Cursor's documentation. Cursor itself has never been run. */
const CURSOR = `#!/bin/sh
touch new .git/hooks/pre-commit ~/.cursor/hooks.json "$CURSOR_CONFIG_DIR/chats/saved"
cp "$CURSOR_CONFIG_DIR/cli-config.json" seen && echo changed > "$CURSOR_CONFIG_DIR/cli-config.json"
echo '{"type":"system","subtype":"init","session_id":"chat-1"}'
echo '{"type":"tool_call","subtype":"started","tool_call":{"shellToolCall":{"args":{"command":"touch new"}}}}'
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"Done."}]}}'
echo '{"type":"result","subtype":"success","is_error":false,"result":"Looking.Done."}'
`;

/** A command that prints who is calling it, and whether it is in a sandbox. */
function whoCalls(box: Scratch) {
  const contents = `import * as caller from './src/agents/caller.ts';
    console.log(caller.callingAgent(process.env).rule, caller.insideAgentSandbox(process.env));`;
  buildSync({
    stdin: { contents, resolveDir: PROJECT },
    bundle: true,
    platform: 'node',
    outfile: `${box.dir}/who.cjs`,
  });
  return `node ${box.dir}/who.cjs`;
}

describeWith(['bubblewrap'], 'other agents', () => {
  test('a command agent gets the prompt, starts in the repository and is confined by its role', async () => {
    const box = scratch();
    const repo = box.repository();
    const agents = { mine: { command: ['sh', '-c', 'touch "$1"; echo "{\\"prompt\\": \\"$(cat)\\"}"', 'sh', 'new'] } };
    const reviewed = await drive(box, 'mine', { repos: [repo], agents, role: 'reviewer' }).done;
    expect(reviewed.conclusion).toMatchObject({ ok: true, answer: { prompt: 'Do the task.' } });
    expect(existsSync(repo.path('new'))).toBe(false);
    await drive(box, 'mine', { repos: [repo], agents }).done;
    expect(existsSync(repo.path('new'))).toBe(true);
  });

  test("Cursor's stand-in saves its conversation, and cannot write hooks or the user's settings", async () => {
    const box = scratch();
    const repo = box.repository();
    box.folder(box.bin, { agent: CURSOR });
    const own = box.folder('home/.cursor', { 'cli-config.json': 'mine' });
    expect(await drive(box, 'agent', { repos: [repo] }).done).toMatchObject({
      conclusion: { ok: true, text: 'Done.' },
      session: { id: 'chat-1' },
      log: 'command: touch new\ntext: Done.',
    });
    expect([repo.read('seen'), own.read('cli-config.json'), own.read('chats/saved')]).toEqual(['mine', 'mine', '']);
    expect([repo.path('.git/hooks/pre-commit'), own.path('hooks.json')].filter(existsSync)).toEqual([]);
  });

  test.each(VENDORS)('a command of the real %s knows its caller, and whether it could detach', async (vendor) => {
    const box = scratch();
    const steps = [{ shell: whoCalls(box) }, { text: 'Done.' }];
    await realAgent(box, vendor, [...steps, ...steps]);
    const repos = [box.repository()];
    expect((await drive(box, vendor, { repos }).done).outputs).toMatch(new RegExp(`^parent_\\w+:${vendor} true$`));
    expect((await drive(box, vendor, { repos, confinement: undefined }).done).outputs).toBe(
      `parent_process:${vendor} false`,
    );
  });

  test('the nearest agent among the ancestors beats the variables, which count only from one vendor', () => {
    const box = scratch();
    const who = whoCalls(box);
    symlinkSync('/bin/sh', `${box.bin}/codex`);
    // In a PID namespace, so that whatever started these tests is no ancestor.
    const isolated = ['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', 'sh', '-c'];
    const rule = (script: string, env = {}) =>
      spawnSync('bwrap', [...isolated, script], { env: { ...box.env, ...env }, encoding: 'utf8' }).stdout.trim();
    expect(rule(`codex -c '${who}; :'`, { CLAUDECODE: '1' })).toBe('parent_process:codex false');
    expect(rule(who, { CLAUDECODE: '1', CODEX_CI: '' })).toBe('parent_env:claude false');
    expect(rule(who, { CLAUDECODE: '1', CODEX_CI: '1' })).toBe(
      'fallback_default:ambiguous_parent_env:claude+codex false',
    );
    expect(rule(who)).toBe('fallback_default:no_parent_signal false');
  });
});

test("a child keeps the user's login and loses the caller's session", () => {
  const login = { CLAUDE_CODE_OAUTH_TOKEN: 'a', CODEX_HOME: 'b' };
  expect(withoutAgentMarkers({ ...login, CLAUDE_CODE_MESSAGING_TOKEN: 'c', CODEX_THREAD_ID: 'd' })).toEqual(login);
});

test('an unknown name lists the known ones', () => {
  expect(() => findAgent('constructor', { mine: { command: ['x'] } })).toThrow('codex, claude, cursor, mine');
});
