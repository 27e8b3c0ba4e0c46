import { existsSync } from 'node:fs';
import { TaskgateError } from '../../core/errors.ts';
import { numberedFolders } from '../../tasks/folders.ts';
import { buildGraph, lookupIn, type Node, wavesOf } from '../../tasks/graph.ts';
import { locate, readTaskFile } from '../../tasks/task.ts';
import { mendedIdentity } from '../../tasks/update.ts';
import { readCache, versionOf, writeCache } from '../../workspace/cache.ts';

const CACHE_KEY = 'survey-1';

/** What a task's files said at `version`. That is 0 for one with something to look into, which is read every time. */
type Seen = { folder: string; version: number; node?: Node; repos?: string[] };

export type Survey = {
  tasks: number;
  /** False if the full check of the backlog may have something to say. */
  isSound: boolean;
  /** Folders of tasks whose launch has not ended. */
  unfinished: string[];
  repositories: string[];
};

/** Reads only the tasks that changed since the last survey, so that `health` costs little more than a listing. */
export async function surveyTasks(root: string): Promise<Survey> {
  const saved: Seen[] = JSON.parse(readCache(root, 'survey', CACHE_KEY) ?? '[]');
  const known = new Map(saved.map((seen) => [seen.folder, seen]));
  const survey: Survey = { tasks: 0, isSound: true, unfinished: [], repositories: [] };
  const all: Seen[] = [];
  const now = Date.now();
  let reread = 0;
  for (const folder of numberedFolders(root)) {
    const version = versionOfTask(`${root}/tasks/${folder}`, now);
    let seen = known.get(folder);
    if (!version || seen?.version !== version) {
      seen = await look(root, folder, version, survey);
      if (seen.version) reread++;
    }
    all.push(seen);
  }
  if (reread * 50 > all.length) writeCache(root, 'survey', CACHE_KEY, JSON.stringify(all));
  const nodes = all.map(({ node }) => node).filter((node) => node !== undefined);
  const repositories = [...new Set(all.filter(({ repos }) => repos).flatMap(({ repos = [] }) => repos))];
  return { ...survey, tasks: nodes.length, isSound: survey.isSound && isSoundGraph(nodes), repositories };
}

/** One folder that cannot be entered must not hide the rest. */
function versionOfTask(dir: string, now: number): number {
  try {
    return existsSync(`${dir}/plan.md`) ? versionOf(`${dir}/task.md`, now) : Number.NaN;
  } catch {
    return Number.NaN;
  }
}

async function look(root: string, folder: string, version: number, survey: Survey): Promise<Seen> {
  const location = locate(root, folder);
  const has = (name: string): boolean => existsSync(`${location.dir}/${name}`);
  try {
    const file = readTaskFile(location);
    const { id, status, blocked_by, parent, problems } = file.task;
    const launch = has('.runner')
      ? (await import('../../runs/records/runner-file.ts')).readLaunch(location)
      : undefined;
    const isSound = problems.length === 0 && has('plan.md') && Object.keys(mendedIdentity(file)).length === 0;
    const isUnfinished = !!launch && !launch.ending;
    survey.isSound &&= isSound;
    if (isUnfinished) survey.unfinished.push(folder);
    const repos = [...file.task.repos, ...(launch?.plan.repositories.map(({ worktree }) => worktree) ?? [])];
    const node = { id, status, ...(blocked_by.length > 0 && { blocked_by }), ...(parent !== null && { parent }) };
    // A launch makes a task `in_progress`, so only one that is so already can gain a run with no change to task.md.
    const isAtRest = isSound && !isUnfinished && status !== 'in_progress';
    return { folder, version: isAtRest ? version : 0, node, ...(repos.length > 0 && { repos }) };
  } catch (error) {
    const isForeign = error instanceof TaskgateError && !['task.md', 'plan.md', 'history.jsonl', '.runner'].some(has);
    survey.isSound &&= isForeign;
    return { folder, version: 0 };
  }
}

/** The nodes come highest number first. */
function isSoundGraph(nodes: Node[]): boolean {
  const lookup = lookupIn(nodes);
  let pointsBack = true;
  for (const [index, { id, blocked_by = [], parent }] of nodes.entries()) {
    if (id === nodes[index + 1]?.id || !blocked_by.every(lookup) || (parent != null && !lookup(parent))) return false;
    pointsBack &&= parent == null && blocked_by.every((blocker) => blocker < id);
  }
  return pointsBack || !wavesOf(buildGraph(nodes)).cycle;
}
