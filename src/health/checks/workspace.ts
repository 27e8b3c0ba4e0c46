import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asTaskgateError } from '../../core/errors.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { checkBacklog } from '../../tasks/check.ts';
import { readSettings } from '../../workspace/settings.ts';
import type { Findings, Problem } from '../finding.ts';
import { checkLeaks } from './leaks.ts';
import { checkSkills } from './skills.ts';
import { type Survey, surveyTasks } from './survey.ts';
import { checkWiring } from './wiring.ts';

/** Writes nothing but caches. A check that cannot finish is itself a problem, and holds up no other. */
export async function checkWorkspace(root: string, env: NodeJS.ProcessEnv): Promise<Findings & { tasks: number }> {
  const found: Findings = { problems: [], notices: [] };
  const attempt = async (kind: Problem['kind'], check: () => unknown): Promise<void> => {
    try {
      await check();
    } catch (error) {
      const { message } = asTaskgateError(error);
      if (found.problems.every((known) => known.message !== message)) found.problems.push({ kind, message });
    }
  };
  const add = (problems: Problem[]): void => {
    for (const problem of problems) found.problems.push(problem);
  };

  const survey = await surveyTasks(root);
  const [home, repositories] = [findRepository(root), repositoriesOf(root, survey)];
  await attempt('settings', () => readSettings({ root }));
  if (!survey.isSound) add(checkBacklog(root).issues.map((message) => ({ kind: 'task', message })));
  if (survey.unfinished.length > 0)
    await attempt('run', async () => (await import('./runs.ts')).checkRuns(root, survey.unfinished, found));
  for (const repository of repositories.filter(({ common_dir }) => existsSync(join(common_dir, 'taskgate'))))
    await attempt('ledger', async () => add((await import('./ledgers.ts')).checkLedger(root, repository)));
  await attempt('skill', () => add(checkSkills(root)));
  await attempt('wiring', () => checkWiring(root, repositories, found));
  if (home) await attempt('unscanned', async () => add(await checkLeaks(root, home, env)));
  else found.notices.push('The workspace is in no git repository, so nothing was scanned for leaks.');
  return { ...found, tasks: survey.tasks };
}

/** The one that holds the workspace, and those that its tasks name. */
export function repositoriesOf(root: string, { repositories }: Survey): Repository[] {
  const found = [...repositories, root].flatMap((dir) => findRepository(dir) ?? []);
  return [...new Map(found.map((repository) => [repository.common_dir, repository])).values()];
}
