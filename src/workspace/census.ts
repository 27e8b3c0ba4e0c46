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

const Saved = z.lazy(() => z.object({ key: z.string(), highest: z.int(), lookAlikes: z.array(z.string()) }));

export function takeCensus(root: string): Census {
  const stats = statIfPresent(`${root}/tasks`);
  const saved = readJsonIfValid(pathOf(root), Saved);
  if (saved && saved.key === keyOf(stats) && !saved.lookAlikes.some((name) => isTaskFolder(root, name)))
    return { ...saved, stats };
  const tasks: string[] = [];
  const lookAlikes: string[] = [];
  for (const name of (stats && unlessMissing(() => readdirSync(`${root}/tasks`))) ?? [])
    if (/^\d.*-/.test(name)) (isTaskFolder(root, name) ? tasks : lookAlikes).push(name);
  return { highest: highestOf(tasks, 0), lookAlikes, stats, ...(tasks.length < FEW_TASKS && { tasks }) };
}

/** It passes through the writer's draft, so one who was overtaken leaves none. Like a cache, it may fail. */
export function leaveCensus(root: string, draft: string, before: Census, added: string[]): void {
  if (before.tasks) return;
  const stats = statIfPresent(`${root}/tasks`);
  // Most file systems count a folder's subfolders, which shows one that a person made meanwhile.
  if (!stats || !before.stats || stats.nlink > before.stats.nlink + added.length) return;
  const saved = { key: keyOf(stats), highest: highestOf(added, before.highest), lookAlikes: before.lookAlikes };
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

function pathOf(root: string): string {
  return `${root}/tasks/.add/${CENSUS_FILE}`;
}

function keyOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.ctimeMs} ${stats?.nlink} ${stats?.size}`;
}

function highestOf(tasks: string[], least: number): number {
  return tasks.reduce((highest, name) => Math.max(highest, Number.parseInt(name, 10)), least);
}
