import { listGates } from '../../completion/gates.ts';
import { asTaskgateError, type ErrorCode } from '../../core/errors.ts';
import { differenceBetween } from '../../review/subject.ts';
import { readTask } from '../../tasks/task.ts';
import { factsOf, type Step } from '../decide/facts.ts';
import { nextStep } from '../decide/next-step.ts';
import { observe, type Work } from '../decide/observe.ts';
import { announceStart } from '../extensions/announce.ts';
import { recoverTransport, sessionArguments } from '../extensions/application.ts';
import { askApplication } from '../extensions/completion.ts';
import { type BlockReason, blocked, type Ending } from '../records/launch.ts';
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
    recoverTransport(owner);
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
      return complete(owner, work, hooks);
    case 'wait':
      await wait(owner, step, hooks.underWay);
      return undefined;
    default: {
      await markInProgress(owner, null);
      const asked = step.kind === 'author' ? { ...step, arguments: sessionArguments(owner, work) } : step;
      const running = await startRun(asked, work, owner.launch);
      hooks.underWay?.();
      announceStart(owner, running.run);
      await finalise(owner, running);
      return undefined;
    }
  }
}

async function complete(owner: Owner, work: Work, hooks: Hooks): Promise<Ending | undefined> {
  const { plan, landing } = owner.launch;
  if (plan.application && !landing?.override) {
    const objections = askApplication(owner, work);
    if (objections.length > 0) return blocked('gates_failed', `It cannot complete yet:${listGates(objections)}`);
    // The application took its time, and may itself have written something.
    if (differenceBetween(look(owner).subject, work.subject)) return undefined;
  }
  return hooks.land ? hooks.land(work) : honourReceipt(owner, issueReceipt(work, owner.launch));
}

const DETAIL_OF_ERROR: Partial<Record<ErrorCode, BlockReason>> = {
  processes_survived: 'processes_survived',
  application_refused: 'application_failed',
};

/** Gives the task up however `work` ends. If even that fails, as on a full disk, the next command takes over. */
export async function endingWith(owner: Owner, work: () => Promise<Ending>, leave?: Hooks['leave']): Promise<void> {
  let ending: Ending;
  try {
    ending = await work();
    await leave?.(ending);
  } catch (thrown) {
    const error = asTaskgateError(thrown);
    ending = blocked(DETAIL_OF_ERROR[error.code] ?? 'engine_error', error.message);
    await leave?.(ending).catch(() => {});
    await endLaunch(owner, ending).catch(() => {});
    throw error;
  }
  await endLaunch(owner, ending);
}
