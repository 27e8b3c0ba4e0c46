import { asTaskgateError, hasCode } from '../../core/errors.ts';
import { readTask } from '../../tasks/task.ts';
import { factsOf, type Step } from '../decide/facts.ts';
import { nextStep } from '../decide/next-step.ts';
import { observe, type Work } from '../decide/observe.ts';
import { blocked, type Ending } from '../records/launch.ts';
import { honourReceipt, issueReceipt } from '../steps/complete.ts';
import { endLaunch } from '../steps/end.ts';
import { finalise } from '../steps/finalise.ts';
import { recordPlan } from '../steps/record-plan.ts';
import { startRun } from '../steps/start.ts';
import { adoptRun } from './adopt.ts';
import type { Owner } from './owner.ts';
import { markInProgress, wait } from './wait.ts';

/** Where a drain takes part in a task's loop. It cannot choose a step; it can prepare for one, delay it, or land. */
export type Hooks = {
  /** Each run or wait has begun. */
  underWay?(): void;
  /** Before each look at the task. An ending ends the launch. */
  prepare?(): Promise<Ending | undefined>;
  /** Before each step. False means that it had to wait, so the step is decided afresh. */
  admit?(step: Step, work: Work): Promise<boolean>;
  /** In place of completing. With no ending, the loop goes on. */
  land?(work: Work): Promise<Ending | undefined>;
  /** While the task is still owned, however the launch ends. */
  leave?(ending: Ending): Promise<void>;
};

/** Takes the steps that `nextStep` decides until one ends the launch. */
export function drive(owner: Owner, hooks: Hooks): Promise<void> {
  const loop = async (): Promise<Ending> => {
    const adopted = adoptRun(owner.task);
    await recordPlan(owner);
    if (adopted) {
      hooks.underWay?.();
      await finalise(owner, adopted);
    }
    for (;;) {
      const ending = (await hooks.prepare?.()) ?? (await takeStep(owner, hooks));
      if (ending) return ending;
    }
  };
  return endingWith(owner, loop, hooks.leave);
}

export function look(owner: Owner): Work {
  owner.task = readTask(owner.task);
  return observe(owner.task, owner.launch, { repositories: owner.launch.plan.repositories, keep: true });
}

async function takeStep(owner: Owner, hooks: Hooks): Promise<Ending | undefined> {
  const work = look(owner);
  const step = nextStep(factsOf(work, owner.launch, owner.stopRequest));
  if ((await hooks.admit?.(step, work)) === false) return undefined;
  switch (step.kind) {
    case 'end':
      return step.ending;
    case 'complete':
      return hooks.land ? hooks.land(work) : honourReceipt(owner, issueReceipt(work, owner.launch));
    case 'wait':
      await wait(owner, step, hooks.underWay);
      return undefined;
    default: {
      await markInProgress(owner, null);
      const running = await startRun(step, work, owner.launch);
      hooks.underWay?.();
      await finalise(owner, running);
      return undefined;
    }
  }
}

/** Gives the task up however `work` ends. If even that fails, as on a full disk, the next command takes over. */
export async function endingWith(owner: Owner, work: () => Promise<Ending>, leave?: Hooks['leave']): Promise<void> {
  let ending: Ending;
  try {
    ending = await work();
    await leave?.(ending);
  } catch (thrown) {
    const error = asTaskgateError(thrown);
    ending = blocked(hasCode(error, 'processes_survived') ? 'processes_survived' : 'engine_error', error.message);
    await leave?.(ending).catch(() => {});
    await endLaunch(owner, ending).catch(() => {});
    throw error;
  }
  await endLaunch(owner, ending);
}
