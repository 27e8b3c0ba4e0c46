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
import { type Census, FEW_TASKS, takeCensus } from './census.ts';
import { isProjectFolder, PROJECTS_DIR, SETTINGS_FILE, STATE_DIR } from './own-files.ts';
import type { Workspace } from './workspace.ts';

/** Files that exist only while a change is being made, or after a process died making it. */
const TRANSIENT = ['tasks/.add/', 'tasks/.edges/', 'tasks/[0-9]*-*/.*.draft-*', `${PROJECTS_DIR}/.add-*/`];

const ANY_TASK = 'tasks/[0-9]*-*/';

/**
 * Makes git ignore the workspace's own files, through info/exclude so that the user's tree stays clean. `upcoming` are
 * folders about to be made, relative to the root. Each folder is named, so that none of the user's is ever caught. A
 * large backlog gets one pattern instead, from which the user's look-alike folders are excepted.
 */
export function ignoreOwnFiles(workspace: Workspace, upcoming: string[] = [], census?: Census): void {
  const { root } = workspace;
  const repository = findRepository(root);
  if (!repository) return;
  const exclude = join(repository.common_dir, 'info/exclude');
  const watched = [exclude, ...[SETTINGS_FILE, 'tasks', PROJECTS_DIR].map((path) => join(root, path))];
  const key = upcoming.length === 0 && watched.map((path) => versionOf(path)).join();
  if (key && readCache(root, 'ignored', key) !== undefined) return;

  const base = literal(join('/', relative(repository.worktree, root), '/'));
  const always = [`${STATE_DIR}/`, ...TRANSIENT].map((pattern) => base + pattern);
  if (isTracked(root)) {
    keepBlock(exclude, `taskgate ${base}`, () => [...always, `${base}${ANY_TASK}.runner/`]);
    keepBlock(join(root, 'tasks/.gitattributes'), 'taskgate', () => ['*/history.jsonl merge=union']);
  } else {
    const folders = folderLines(root, base, upcoming, census ?? takeCensus(root));
    keepBlock(exclude, `taskgate ${base}`, (earlier) => [...new Set([...always, ...folders(earlier)])]);
  }
  if (key && !key.includes('NaN')) writeCache(root, 'ignored', key, '');
}

/** Earlier lines are kept, because one may be for a folder that another process is about to make. */
function folderLines(
  root: string,
  base: string,
  upcoming: string[],
  { tasks, lookAlikes }: Census,
): (earlier: string[]) => string[] {
  const lineFor = (path: string): string => `${base}${literal(path)}/`;
  const foreign = lookAlikes.map((name) => lineFor(`tasks/${name}`));
  const projects = names(join(root, PROJECTS_DIR)).filter((name) => isProjectFolder(root, name));
  const own = [...projects.map((name) => `${PROJECTS_DIR}/${name}`), ...upcoming].map(lineFor);
  return (earlier) => {
    const kept = [...earlier.filter((line) => !line.startsWith('!') && !line.endsWith('/.runner/')), ...own];
    // Many more lines would slow git down.
    if (tasks && tasks.length + upcoming.length <= FEW_TASKS && !earlier.includes(base + ANY_TASK)) {
      return [...kept, ...tasks.map((name) => lineFor(`tasks/${name}`))].filter((line) => !foreign.includes(line));
    }
    return [
      ...kept.filter((line) => !line.startsWith(`${base}tasks/`)),
      base + ANY_TASK,
      ...foreign.map((line) => `!${line}`),
    ];
  };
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

function keepBlock(path: string, name: string, lines: (earlier: string[]) => string[]): void {
  const [begin, end] = [`# begin ${name}\n`, `# end ${name}\n`];
  const withBlock = (text = ''): string | undefined => {
    const [from, to] = [text.indexOf(begin), text.indexOf(end)];
    const earlier =
      from >= 0 && to > from
        ? text
            .slice(from + begin.length, to)
            .split('\n')
            .filter(Boolean)
        : [];
    const block = `${begin}${lines(earlier).join('\n')}\n${end}`;
    if (text.includes(block)) return undefined;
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
