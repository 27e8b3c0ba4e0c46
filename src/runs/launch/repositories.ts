import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import { findRepository, type Repository, requireRepository } from '../../git/repository.ts';
import type { Task } from '../../tasks/task.ts';
import type { Launch } from '../records/launch.ts';
import { wasLaunchedElsewhere } from '../records/runner-file.ts';

/** Where a task's work lies. Its last launch says, unless those folders have since been moved or copied. */
export function repositoriesOf(task: Task, launch: Launch | undefined): Repository[] {
  return launchedInPlace(task, launch) ?? task.repos.map(requireRepository);
}

/** The same, with a gap for each that is gone. */
export function remainingRepositories(task: Task, launch: Launch): (Repository | undefined)[] {
  return launchedInPlace(task, launch) ?? task.repos.map(findRepository);
}

function launchedInPlace(task: Task, launch: Launch | undefined): Repository[] | undefined {
  const isInPlace = ({ git_dir, worktree }: Repository): boolean =>
    existsSync(git_dir) && existsSync(worktree) && (task.repos.includes(worktree) || !wasLaunchedElsewhere(task));
  if (launch?.plan.repositories.every(isInPlace)) return launch.plan.repositories;
  return launch?.plan.isolation ? [] : undefined;
}

/**
 * Those named, else the task's own, else the current one. Unfinished work keeps the repositories that it has, in their
 * order, so that no part of it can be left out of the review. Only one that is gone gives way to those named.
 */
export function chooseRepositories(
  named: string[],
  cwd: string,
  task: Task | undefined,
  unfinished: Launch | undefined,
): Repository[] {
  const kept = task && unfinished ? remainingRepositories(task, unfinished).flatMap((found) => found ?? []) : [];
  const wanted = (named.length > 0 ? named.map((dir) => resolve(cwd, dir)) : (task?.repos ?? [])).map(
    requireRepository,
  );
  const current = unfinished || wanted.length > 0 ? undefined : findRepository(cwd);
  const chosen = new Map<string, Repository>();
  for (const repository of [...kept, ...wanted, ...(current ? [current] : [])]) {
    const twin = chosen.get(repository.common_dir) ?? repository;
    if (twin.worktree !== repository.worktree) {
      throw new TaskgateError(
        'validation_error',
        `${twin.worktree} and ${repository.worktree} are checkouts of one repository, and a task works in only one. Keep to the first.`,
      );
    }
    chosen.set(repository.common_dir, twin);
  }
  return [...chosen.values()];
}
