import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startFakeModel } from './fake-model.mjs';
import { PROJECT, type Scratch } from './scratch.ts';

export type Vendor = 'codex' | 'claude';
export const VENDORS: Vendor[] = ['codex', 'claude'];

const MODULES = join(PROJECT, 'test/agent-clis/node_modules');

/** The pinned binaries themselves: the packages' launchers need an install script, or add a Node start to each run. */
function binary(vendor: Vendor) {
  const platform = `${process.platform}-${process.arch}`;
  if (vendor === 'claude') return join(MODULES, `@anthropic-ai/claude-code-${platform}/claude`);
  const builds = join(MODULES, `@openai/codex-${platform}/vendor`);
  return join(builds, readdirSync(builds)[0], 'bin/codex');
}

/**
 * Puts the real CLI on the scratch PATH, and points the scratch user's own settings at a scripted model.
 * `steps` are those of fake-model.mjs, for all of that vendor's runs in order.
 * `settings` adds to the user's file: TOML for Codex, an object for Claude Code.
 */
export async function realAgent(box: Scratch, vendor: Vendor, steps: object[], settings?) {
  const requests = [];
  const { url, close } = await startFakeModel({
    steps,
    onRequest: ({ vendor, body }) => {
      // Claude Code's side requests offer no tools, and take no step.
      if (vendor === 'codex' || body?.tools?.length) requests.push(body);
    },
  });
  onTestFinished(close);
  symlinkSync(binary(vendor), join(box.bin, vendor));
  if (vendor === 'codex') {
    box.env.FAKE_KEY = 'dummy';
    const config = [
      'model_provider = "fake"',
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      `model_providers.fake = { name = "fake", base_url = "${url}/v1", env_key = "FAKE_KEY", wire_api = "responses" }`,
      settings ?? '',
    ];
    box.folder(box.home, { '.codex/config.toml': config.join('\n') });
  } else {
    const env = { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
    const login = settings?.env ?? { ANTHROPIC_API_KEY: 'dummy' };
    box.folder(box.home, { '.claude/settings.json': JSON.stringify({ ...settings, env: { ...env, ...login } }) });
  }
  return {
    /** The body of each request that took a step. */
    requests,
    close,
    /** All that the model was shown in one request, as JSON text. */
    shown: (index = -1) => JSON.stringify(requests.at(index)),
  };
}

/** A step that writes a new file with the CLI's own file tool, not the shell. */
export function createStep(vendor: Vendor, path: string, line: string) {
  return vendor === 'codex'
    ? { tool: 'apply_patch', input: `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\n` }
    : { tool: 'Write', input: { file_path: path, content: `${line}\n` } };
}

/** Steps that change one whole line of a file with the CLI's own file tool. Claude Code must read the file first. */
export function editSteps(vendor: Vendor, path: string, from: string, to: string) {
  if (vendor === 'codex') {
    const input = `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`;
    return [{ tool: 'apply_patch', input }];
  }
  return [
    { tool: 'Read', input: { file_path: path } },
    { tool: 'Edit', input: { file_path: path, old_string: from, new_string: to } },
  ];
}

/** A test that serves on loopback, calls itself, and prints `served 42`. */
export const LOOPBACK_TEST = `const server = require('node:http').createServer((_, response) => response.end('served ' + 6 * 7));
server.listen(0, '127.0.0.1', async () => {
  console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
  process.exit();
});
`;
