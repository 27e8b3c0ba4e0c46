import { asTaskgateError } from '../../core/errors.ts';
import { surveyTasks } from '../../health/checks/survey.ts';
import { wiringSteps } from '../../health/checks/wiring.ts';
import { repositoriesOf } from '../../health/checks/workspace.ts';
import { takeSteps } from '../../health/setup/step.ts';
import { settle } from '../../runs/launch/settle.ts';
import { blocked } from '../../runs/records/launch.ts';
import { supervisionOf } from '../../runs/report/supervision.ts';
import { locate, readTask } from '../../tasks/task.ts';
import { check } from '../backlog/check.ts';
import type { Context } from '../operation.ts';

/** The fixes that lose nothing and start nothing. */
export async function repair(root: string, context: Context): Promise<{ fixed: string[]; notices: string[] }> {
  const survey = await surveyTasks(root);
  const [fixed, notices] = [[] as string[], [] as string[]];
  for (const folder of survey.unfinished) {
    const location = locate(root, folder);
    const { launch, any } = supervisionOf(location);
    if (!launch || launch.ending || any !== 'dead') continue;
    try {
      const ending = blocked('interrupted', 'Its watcher died.');
      await settle(readTask(location), launch, { actor: context.actor, ending: () => ending });
      fixed.push(`the dead run of task ${location.id} is recorded, and the task is ${readTask(location).status}`);
    } catch (error) {
      notices.push(`The dead run of task ${location.id} could not be recorded: ${asTaskgateError(error).message}`);
    }
  }
  fixed.push(...(await check.run({ fix: true }, { ...context, root })).fixed);
  const { created, updated } = takeSteps(root, wiringSteps(root, repositoriesOf(root, survey)));
  return { fixed: [...fixed, ...[...created, ...updated].map((path) => `${path} is written`)], notices };
}
