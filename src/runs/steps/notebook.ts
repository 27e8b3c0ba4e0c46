import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { DELIVERABLE_LIMITS } from '../../completion/deliverables.ts';
import { MAX_NOTE_BYTES } from '../../completion/paperwork.ts';
import { unlessMissing } from '../../core/errors.ts';
import { digest } from '../../core/ids.ts';
import { authorsFindings, writeFindings } from '../../review/findings-file.ts';
import { readRounds } from '../../review/rounds.ts';
import { appendLine } from '../../store/lines.ts';
import { readTail } from '../../store/read.ts';
import { removeTree } from '../../store/remove.ts';
import { replaceWithCopy } from '../../store/stream.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { tracePath } from '../../tasks/trace.ts';
import { userStateDir } from '../../workspace/user-state.ts';

const COPIED = ['plan.md', 'progress.json', 'verification.md', 'sources.md'];
/** Even when too large, enough of these is copied to fail their gate. Left out, an older copy might pass it. */
const GATED = ['plan.md', 'verification.md'];
const MAX_DELIVERABLES = 100;
/** The modification time of a file that the agent was given and has not touched. */
const UNTOUCHED = new Date(86_400_000);

/**
 * Makes the folder that an agent writes in place of the workspace, holding copies of the task's files. Its path is the
 * same for each of a role's runs, because a resumed session remembers it.
 */
export function openNotebook(task: TaskLocation, role: string): string {
  const notebook = join(userStateDir(), 'notebooks', `${digest(task.root).slice(7, 19)}-${task.id}-${role}`);
  removeTree(notebook);
  mkdirSync(notebook, { recursive: true, mode: 0o700 });
  mkdirSync(join(notebook, 'deliverables'));
  const given = [...COPIED, ...deliverablesIn(task.dir)].filter((name) => regularFile(join(task.dir, name)));
  for (const name of given) copyFileSync(join(task.dir, name), join(notebook, name));
  const findings = authorsFindings(task);
  if (findings) writeFileSync(join(notebook, 'findings.md'), `${findings}\n`);
  for (const name of findings ? [...given, 'findings.md'] : given)
    utimesSync(join(notebook, name), UNTOUCHED, UNTOUCHED);
  return realpathSync.native(notebook);
}

export type Mirror = { update(): boolean; skipped: Set<string> };

/** Copies what an author changed into its task. `update` says whether anything had changed. */
export function mirrorOf(notebook: string, task: TaskLocation): Mirror {
  const seen = new Map<string, string>();
  const skipped = new Set<string>();
  const mirror = (name: string): boolean => {
    const source = join(notebook, name);
    const stats = regularFile(source);
    if (!stats || stats.mtimeMs === UNTOUCHED.getTime() || seen.get(name) === `${stats.mtimeMs} ${stats.size}`)
      return false;
    seen.set(name, `${stats.mtimeMs} ${stats.size}`);
    skipped.delete(name);
    const limit = dirname(name) === 'deliverables' ? DELIVERABLE_LIMITS.bytes : MAX_NOTE_BYTES;
    if (stats.size > limit) skipped.add(name);
    if (stats.size > limit && !GATED.includes(name)) return true;
    if (name === 'trace.md') appendNewLines(task, readTail(source, MAX_NOTE_BYTES).text);
    else if (name === 'findings.md') writeFindings(task, readRounds(task), readTail(source, MAX_NOTE_BYTES).text);
    // A time in the future would make the task look fresh for ever.
    else replaceWithCopy(join(task.dir, name), source, new Date(Math.min(stats.mtimeMs, Date.now())), limit + 1);
    return true;
  };
  const update = (): boolean => {
    const deliverables = deliverablesIn(notebook);
    for (const name of deliverables.slice(MAX_DELIVERABLES)) skipped.add(name);
    return [...COPIED, 'findings.md', 'trace.md', ...deliverables.slice(0, MAX_DELIVERABLES)].filter(mirror).length > 0;
  };
  return { update, skipped };
}

/** The engine writes trace.md too, so the agent's lines are added and never replace it. */
function appendNewLines(task: TaskLocation, text: string): void {
  const present = new Set(readTail(tracePath(task), 2 * MAX_NOTE_BYTES).text.split('\n'));
  const fresh = text.split(/\r?\n/).filter((line) => line.trim() && !present.has(line));
  if (fresh.length > 0) appendLine(tracePath(task), fresh.join('\n'));
}

function deliverablesIn(dir: string): string[] {
  const folder = join(dir, 'deliverables');
  const names = unlessMissing(() => (lstatSync(folder).isDirectory() ? readdirSync(folder) : [])) ?? [];
  return names.map((name) => `deliverables/${name}`);
}

function regularFile(path: string): Stats | undefined {
  const stats = unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}
