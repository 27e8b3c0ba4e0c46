import { asTaskgateError, hasCode } from '../../core/errors.ts';
import { timestamp } from '../../core/time.ts';
import { readTask } from '../../tasks/task.ts';
import { trace } from '../../tasks/trace.ts';
import { updateTask } from '../../tasks/update.ts';
import { factsOf, type Step } from '../decide/facts.ts';
import { nextStep } from '../decide/next-step.ts';
import { observe } from '../decide/observe.ts';
import { blocked, type Ending } from '../records/launch.ts';
import { publishStatus } from '../records/status-file.ts';
import { honourReceipt, issueReceipt } from '../steps/complete.ts';
import { endLaunch } from '../steps/end.ts';
import { finalise } from '../steps/finalise.ts';
import { recordPlan } from '../steps/record-plan.ts';
import { startRun } from '../steps/start.ts';
import { adoptRun } from './adopt.ts';
import type { Owner } from './owner.ts';

/** Takes the steps that `nextStep` decides until one ends the launch. `underWay` is called as each run or wait begins. */
export function drive(owner: Owner, underWay: () => void): Promise<void> {
  return endingWith(owner, async () => {
    const { launch } = owner;
    const adopted = adoptRun(owner.task);
    await recordPlan(owner);
    if (adopted) {
      underWay();
      await finalise(owner, adopted);
    }
    for (;;) {
      owner.task = readTask(owner.task);
      const work = observe(owner.task, launch, { repositories: launch.plan.repositories, keep: true });
      const step = nextStep(factsOf(work, launch, owner.stopRequested));
      switch (step.kind) {
        case 'end':
          return step.ending;
        case 'complete':
          return honourReceipt(owner, issueReceipt(work, launch));
        case 'wait':
          await wait(owner, step, underWay);
          break;
        default: {
          await markInProgress(owner, null);
          const running = await startRun(step, work, launch);
          underWay();
          await finalise(owner, running);
        }
      }
    }
  });
}

/** Gives the task up however `work` ends. If even that fails, as on a full disk, the next command takes over. */
export async function endingWith(owner: Owner, work: () => Promise<Ending>): Promise<void> {
  let ending: Ending;
  try {
    ending = await work();
  } catch (thrown) {
    const error = asTaskgateError(thrown);
    const detail = hasCode(error, 'processes_survived') ? 'processes_survived' : 'engine_error';
    await endLaunch(owner, blocked(detail, error.message)).catch(() => {});
    throw error;
  }
  await endLaunch(owner, ending);
}

/** Looks at the wall clock each second, because a timer would not count the time that the machine spends suspended. */
async function wait(
  owner: Owner,
  { until, cause }: Extract<Step, { kind: 'wait' }>,
  underWay: () => void,
): Promise<void> {
  const state = cause === 'quota' ? 'waiting_for_quota' : 'waiting';
  const resets_at = timestamp(new Date(until));
  const message = cause === 'quota' ? `Waiting for the quota until ${resets_at}.` : `Trying again at ${resets_at}.`;
  await markInProgress(owner, cause === 'quota' ? state : null);
  publishStatus(owner.task, { state, current_step: message, resets_at });
  trace(owner.task, message);
  underWay();
  while (Date.now() < until && !owner.interruption()) await owner.alarm.sleep(Math.min(1000, until - Date.now()));
}

async function markInProgress({ task, launch }: Owner, status_detail: string | null): Promise<void> {
  if (task.status === 'in_progress' && task.status_detail === status_detail) return;
  await updateTask(task, launch.plan.actor, ({ status }) =>
    status === 'cancelled' ? undefined : { status: 'in_progress', status_detail },
  );
}
