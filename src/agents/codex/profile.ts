import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { TaskgateError } from '../../core/errors.ts';
import { isWithin } from '../../git/repository.ts';
import { type Confinement, rulesOf } from '../../sandbox/confinement.ts';
import { buildCaches, made } from '../../sandbox/home.ts';
import { readText } from '../../store/read.ts';
import type { AgentRequest } from '../agent.ts';

/** Codex keeps these read-only in every writable folder, with an empty folder in the place of a missing one. */
const RESERVED = ['.git', '.codex', '.agents', '.aws'];

/** The `-c` settings that hold Codex to a confinement. */
export function confinedSettings(confinement: Confinement, codexHome: string, worktrees: string[]): string[] {
  // A project's skills and settings are source like any other. Only a real folder is granted: Codex would follow a
  // link there, also one that a command makes later.
  const sources = worktrees
    .filter((dir) => confinement.writable.includes(dir))
    .flatMap((dir) => [join(dir, '.agents'), join(dir, '.codex')])
    .filter((path) => path !== codexHome && lstatSync(path, { throwIfNoEntry: false })?.isDirectory());
  // In the nested form, a path may hold the characters of a glob.
  const access = rulesOf({ ...confinement, writable: [...confinement.writable, ...sources] }).map(
    ({ path, writable }): Pair => [path, `{"."="${writable ? 'write' : 'read'}"}`],
  );
  return [
    'default_permissions="taskgate"',
    'permissions.taskgate.network.enabled=true',
    `permissions.taskgate.filesystem=${table([[':root', '"read"'], ...access])}`,
    // All of these act outside the sandbox.
    'notify=[]',
    `mcp_servers=${table(mcpServers(codexHome).map((name) => [name, '{enabled=false}']))}`,
    ...['hooks', 'plugins', 'apps', 'computer_use', 'browser_use'].map((name) => `features.${name}=false`),
  ];
}

export function placeholders({ writable }: Confinement, { repositories, notebook }: AgentRequest): string[] {
  return writable
    .filter((dir) => dir === notebook || repositories.some(({ worktree }) => isWithin(worktree, dir)))
    .flatMap((dir) => RESERVED.map((name) => join(dir, name)))
    .filter((path) => !existsSync(path));
}

/** Runs that share a cache would remove each other's placeholders and fail a command. Folders that stay cannot race. */
export function settleCaches(env: NodeJS.ProcessEnv): void {
  for (const cache of buildCaches(env).writable) for (const name of RESERVED) made(join(cache, name));
}

type Pair = [key: string, toml: string];

/** A JSON string is a valid TOML string. */
export function table(pairs: Pair[]): string {
  return `{${pairs.map(([key, value]) => `${JSON.stringify(key)}=${value}`).join(',')}}`;
}

/** They can be turned off only by name. */
export function mcpServers(codexHome: string): string[] {
  const path = join(codexHome, 'config.toml');
  const text = readText(path) ?? '';
  try {
    return Object.keys(parse(text, { integersAsBigInt: 'asNeeded' }).mcp_servers ?? {});
  } catch (error) {
    // The rest of the parser's message quotes the file, which may hold a key.
    const { message, line } = error as Error & { line: number };
    throw new TaskgateError('invalid_file', `${path}:${line}: ${message.split('\n')[0]}. Correct that line.`);
  }
}
