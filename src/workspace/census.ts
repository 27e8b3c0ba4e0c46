import { readdirSync, renameSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { unlessMissing } from '../core/errors.ts';
import { readJsonIfValid, statIfPresent } from '../store/read.ts';
import { isTaskFolder } from './own-files.ts';

/** What adding a task must know of tasks/. A large backlog hands it from one writer to the next, and is not listed. */
export type Census = {
  highest: number;
  /** The user's own folders that are named like tasks. */
  lookAlikes: string[];
  /** The tasks' folders, while they are few. */
  tasks?: string[];
  /** tasks/ as it was just before. */
  stats?: Stats | undefined;
};

export const CENSUS_FILE = 'census';
export const FEW_TASKS = 200;

const Saved = z.lazy(() =>
  z.object({ key: z.string(), highest: z.int(), newest: z.optional(z.string()), lookAlikes: z.array(z.string()) }),
);

export function takeCensus(root: string): Census {
  const stats = statIfPresent(`${root}/tasks`);
  const saved = savedCensus(root, stats);
  if (saved) return { ...saved, stats };
  const tasks: string[] = [];
  const lookAlikes: string[] = [];
  for (const name of (stats && unlessMissing(() => readdirSync(`${root}/tasks`))) ?? [])
    if (/^\d.*-/.test(name)) (isTaskFolder(root, name) ? tasks : lookAlikes).push(name);
  return { highest: highestOf(tasks, 0), lookAlikes, stats, ...(tasks.length < FEW_TASKS && { tasks }) };
}

/** The folder that was added last, if tasks/ has not changed since. No other has its number. */
export function newestTask(root: string): string | undefined {
  return savedCensus(root, statIfPresent(`${root}/tasks`))?.newest;
}

/** It passes through the writer's draft, so one who was overtaken leaves none. Like a cache, it may fail. */
export function leaveCensus(root: string, draft: string, before: Census, added: string[]): void {
  if (before.tasks) return;
  const stats = statIfPresent(`${root}/tasks`);
  // Most file systems count a folder's subfolders, which shows one that a person made meanwhile.
  if (!stats || !before.stats || stats.nlink > before.stats.nlink + added.length) return;
  const highest = highestOf(added, before.highest);
  const newest = added.length === 1 && highest > before.highest ? added[0] : undefined;
  const saved = { key: keyOf(stats), highest, newest, lookAlikes: before.lookAlikes };
  try {
    writeFileSync(`${draft}/${CENSUS_FILE}`, JSON.stringify(saved));
    forgetCensus(root);
    renameSync(`${draft}/${CENSUS_FILE}`, pathOf(root));
  } catch {}
}

/** Needed before a rename, which within one tick of the clock leaves no mark on tasks/. */
export function forgetCensus(root: string): void {
  rmSync(pathOf(root), { force: true });
}

function savedCensus(root: string, stats: Stats | undefined): z.output<typeof Saved> | undefined {
  const saved = readJsonIfValid(pathOf(root), Saved);
  return saved?.key === keyOf(stats) && !saved.lookAlikes.some((name) => isTaskFolder(root, name)) ? saved : undefined;
}

function pathOf(root: string): string {
  return `${root}/tasks/.add/${CENSUS_FILE}`;
}

function keyOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.ctimeMs} ${stats?.nlink} ${stats?.size}`;
}

function highestOf(tasks: string[], least: number): number {
  return tasks.reduce((highest, name) => Math.max(highest, Number.parseInt(name, 10)), least);
}
