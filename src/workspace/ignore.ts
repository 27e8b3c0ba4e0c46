import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parseDocument } from 'yaml';
import { unlessMissing } from '../core/errors.ts';
import { withPlainSpaces } from '../core/text.ts';
import { findRepository } from '../git/repository.ts';
import { readText } from '../store/read.ts';
import { updateFileNow } from '../store/update.ts';
import { makeDirectory } from '../store/write.ts';
import { readCache, versionOf, writeCache } from './cache.ts';
import { isProjectFolder, isTaskFolder, PROJECTS_DIR, SETTINGS_FILE, STATE_DIR } from './own-files.ts';
import type { Workspace } from './workspace.ts';

/** Files that exist only while a change is being made, or after a process died making it. */
const TRANSIENT = ['tasks/.add/', 'tasks/.edges/', 'tasks/[0-9]*-*/.*.draft-*', `${PROJECTS_DIR}/.add-*/`];

/**
 * Makes git ignore the workspace's own files, through info/exclude so that the user's tree stays clean. One pattern
 * covers all tasks, because a line for each would slow git down; the user's look-alike folders are excepted by name.
 */
export function ignoreOwnFiles(workspace: Workspace): void {
  const { root } = workspace;
  const repository = findRepository(root);
  if (!repository) return;
  const exclude = join(repository.common_dir, 'info/exclude');
  const watched = [exclude, ...[SETTINGS_FILE, 'tasks', PROJECTS_DIR].map((path) => join(root, path))];
  const key = watched.map((path) => versionOf(path)).join();
  if (readCache(root, 'ignored', key) !== undefined) return;

  const base = literal(join('/', relative(repository.worktree, root), '/'));
  const tracked = isTracked(root);
  const ignored = [
    `${STATE_DIR}/`,
    ...TRANSIENT,
    ...(tracked ? ['tasks/[0-9]*-*/.runner/'] : ['tasks/[0-9]*-*/', `${PROJECTS_DIR}/*/`]),
  ];
  const excepted = tracked ? [] : lookAlikes(root).map((path) => `!${base}${literal(path)}/`);
  keepBlock(exclude, `taskgate ${base}`, [...ignored.map((pattern) => base + pattern), ...excepted]);
  if (tracked) keepBlock(join(root, 'tasks/.gitattributes'), 'taskgate', ['*/history.jsonl merge=union']);
  if (!key.includes('NaN')) writeCache(root, 'ignored', key, '');
}

/** For a change to a task that exists: looks again only when the settings have changed, since `track` may have. */
export function followSettings(workspace: Workspace): void {
  const version = `${versionOf(join(workspace.root, SETTINGS_FILE))}`;
  if (readCache(workspace.root, 'settings-seen', version) !== undefined) return;
  ignoreOwnFiles(workspace);
  if (version !== 'NaN') writeCache(workspace.root, 'settings-seen', version, '');
}

/** Reads the one key: building the schema of all the settings would slow every change to a task. */
function isTracked(root: string): boolean {
  const text = readText(join(root, SETTINGS_FILE)) ?? '';
  return /^[^#\n]*\btrack\b/m.test(text) && parseDocument(withPlainSpaces(text)).get('track') === true;
}

/** A folder that was a task last time is not looked into again, which keeps `add` quick in a large backlog. */
function lookAlikes(root: string): string[] {
  const numbered = names(join(root, 'tasks')).filter((name) => /^\d.*-/.test(name));
  const known = new Set(readCache(root, 'known-tasks', '')?.split('/'));
  const fresh = numbered.filter((name) => !known.has(name));
  const foreign = new Set(fresh.filter((name) => !isTaskFolder(root, name)));
  if (fresh.length - foreign.size > 100)
    writeCache(root, 'known-tasks', '', numbered.filter((name) => !foreign.has(name)).join('/'));
  const projects = names(join(root, PROJECTS_DIR)).filter(
    (name) => !name.startsWith('.add-') && !isProjectFolder(root, name),
  );
  return [...[...foreign].map((name) => `tasks/${name}`), ...projects.map((name) => `${PROJECTS_DIR}/${name}`)];
}

function keepBlock(path: string, name: string, lines: string[]): void {
  const [begin, end] = [`# begin ${name}\n`, `# end ${name}\n`];
  const block = `${begin}${lines.join('\n')}\n${end}`;
  const withBlock = (text = ''): string | undefined => {
    if (text.includes(block)) return undefined;
    const [from, to] = [text.indexOf(begin), text.indexOf(end)];
    if (from >= 0 && to > from) return text.slice(0, from) + block + text.slice(to + end.length);
    return `${text
      .replace(begin, '')
      .replace(end, '')
      .replace(/[^\n]$/, '$&\n')}${block}`;
  };
  if (withBlock(readText(path)) === undefined) return;
  makeDirectory(dirname(path));
  updateFileNow(path, withBlock);
}

function names(dir: string): string[] {
  return existsSync(dir) ? (unlessMissing(() => readdirSync(dir)) ?? []) : [];
}

/** A line break cannot be escaped in a pattern, so it is matched as any character. */
export function literal(path: string): string {
  return path.replace(/[\\*?[\] ]/g, '\\$&').replace(/[\n\r]/g, '?');
}
