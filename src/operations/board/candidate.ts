import { existsSync } from 'node:fs';
import { hasObject } from '../../git/diff.ts';
import type { Repository } from '../../git/repository.ts';
import { readHistory } from '../../runs/records/history.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import type { TaskLocation } from '../../tasks/task.ts';

/** `name` is the user's repository, and `store` the one that has both ends; none does once git has pruned them. */
export type Candidate = { name: string; store: Repository | undefined; from: string; to: string };

/** The task's change to each of its repositories, as the engine last recorded it. */
export function candidatesOf(task: TaskLocation): Candidate[] {
  const launch = readLaunch(task);
  if (!launch) return [];
  const { plan, bases, landing = {} } = launch;
  const { runs, unfinished, receipt } = readHistory(task, launch);
  const trees = unfinished?.subject.trees ?? runs.at(-1)?.after.map(({ tree }) => tree) ?? [];
  const origin = plan.isolation?.origin;
  if (origin && receipt?.landed) return [located([origin], `${receipt.landed.commit}^`, receipt.landed.commit)];

  // A merge moves the base at once, and its tree reaches the journal only with the next run.
  const merged = landing.objection?.conflicts.length ? landing.objection.tree : landing.carried?.tree;
  const isAhead = merged && ![...runs, unfinished].some((run) => run?.subject.trees[0] === merged);
  return plan.repositories.flatMap((repository, index) => {
    const from = bases[index]?.tree;
    const to = isAhead ? merged : trees[index];
    return from && to ? located(origin ? [origin, repository] : [repository], from, to) : [];
  });
}

function located(places: [Repository, ...Repository[]], from: string, to: string): Candidate {
  // These become arguments of git, and the records may have come with a cloned backlog.
  const has = (place: Repository): boolean =>
    existsSync(place.git_dir) && [from, to].every((end) => /^[0-9a-f]{40,64}\^?$/.test(end) && hasObject(place, end));
  return { name: places[0].worktree, store: places.find(has), from, to };
}
