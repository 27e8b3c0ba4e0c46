import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Confinement } from './confinement.ts';
import { findProgram } from './programs.ts';

/** The download and build caches of the installed tools, without the folders from which they run programs by name. */
export function buildCaches(env: NodeJS.ProcessEnv): Confinement {
  const { home, named } = places(env);
  const mac = process.platform === 'darwin';
  const cache = named('XDG_CACHE_HOME', mac ? 'Library/Caches' : '.cache');
  const npm = named('npm_config_cache', '.npm');
  const cargo = named('CARGO_HOME', '.cargo');
  const byTool: Record<string, string[]> = {
    npm: [npm, `${cache}/node-gyp`],
    yarn: [`${cache}/${mac ? 'Yarn' : 'yarn'}`, `${home}/.yarn/berry`],
    pnpm: [`${named('XDG_DATA_HOME', mac ? 'Library' : '.local/share')}/pnpm/store`, `${cache}/pnpm`],
    bun: [`${home}/.bun/install/cache`],
    deno: [named('DENO_DIR', `${cache}/deno`)],
    pip3: [named('PIP_CACHE_DIR', `${cache}/pip`)],
    uv: [named('UV_CACHE_DIR', `${named('XDG_CACHE_HOME', '.cache')}/uv`)],
    poetry: [`${cache}/pypoetry`],
    cargo: [`${cargo}/registry`, `${cargo}/git`],
    go: [named('GOCACHE', `${cache}/go-build`), named('GOMODCACHE', `${named('GOPATH', 'go')}/pkg`)],
    mvn: [`${home}/.m2/repository`],
    composer: [`${cache}/composer`],
    ccache: [named('CCACHE_DIR', `${cache}/ccache`)],
  };
  const writable = Object.entries(byTool).flatMap(([tool, dirs]) => (findProgram(tool, env.PATH) ? dirs : []));
  // `npx` and `pnpm dlx` run what they find here unchecked, and agent CLIs start MCP servers that way.
  const readOnly = [npm, `${cache}/pnpm`]
    .filter((dir) => writable.includes(dir))
    .map((dir) => join(dir, dir === npm ? '_npx' : 'dlx'));
  return { writable: writable.filter(made), readOnly: readOnly.filter(made) };
}

/** What decides the user's later commands and runs. It stays read-only inside a wider grant, such as `~` or `/tmp`. */
export function userSettings(env: NodeJS.ProcessEnv): string[] {
  const { home, named } = places(env);
  return [
    named('GIT_CONFIG_GLOBAL', '.gitconfig'),
    `${named('XDG_CONFIG_HOME', '.config')}/git`,
    `${named('XDG_STATE_HOME', '.local/state')}/taskgate`,
    named('CODEX_HOME', '.codex'),
    named('CLAUDE_CONFIG_DIR', '.claude'),
    `${home}/.claude.json`,
    `${home}/.cursor`,
  ];
}

/** `named` gives the path in a variable, else the default, which is taken from the home folder unless absolute. */
export function places(env: NodeJS.ProcessEnv): { home: string; named(variable: string, fallback: string): string } {
  const home = env.HOME || homedir();
  const named = (variable: string, fallback: string): string =>
    [env[variable] ?? '', fallback].find(isAbsolute) ?? join(home, fallback);
  return { home, named };
}

/** A tool cannot create its cache from inside the sandbox. Where we cannot either, it goes without. */
export function made(dir: string): boolean {
  try {
    mkdirSync(dir, { recursive: true });
    return true;
  } catch {
    return false;
  }
}
