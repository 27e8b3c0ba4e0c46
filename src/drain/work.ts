import { asTaskgateError } from '../core/errors.ts';
import { timestamp } from '../core/time.ts';
import type { Step } from '../runs/decide/facts.ts';
import type { Work } from '../runs/decide/observe.ts';
import type { Halt } from '../runs/records/launch.ts';
import { drive } from '../runs/watch/drive.ts';
import type { Owner } from '../runs/watch/owner.ts';
import { trace } from '../tasks/trace.ts';
import { hasCheckout, keepOnBranch } from './checkout/branch.ts';
import { ensureCheckout, ensureSetUp } from './checkout/prepare.ts';
import { finishIfLanded, landStep } from './landing/land.ts';
import { objectionTo } from './landing/objections.ts';
import type { LandingQueue } from './landing/turn.ts';
import { announce } from './report/announce.ts';
import type { Events } from './report/events.ts';
import type { Entry } from './report/record.ts';
import type { Reporter } from './report/reporter.ts';
import type { Slots } from './schedule/slots.ts';

const POLL_MS = 250;

/** What a drain's tasks share. */
export type Yard = {
  slots: Slots;
  queue: LandingQueue;
  reporter: Reporter;
  events: Events;
  /** Why no agent may start any more, if that is so. */
  brake(): Halt | undefined;
  /** A slot has come free. */
  wake(): void;
};

/** Takes one owned task through its ordinary loop, in a private checkout, as far as the branch. */
export async function workTask(owner: Owner, entry: Entry, yard: Yard): Promise<void> {
  // A run that was cut short is finalised first of all, and that needs a checkout. `prepare` reports any failure.
  if (owner.launch.landing?.checked_out && !hasCheckout(owner.launch)) await ensureCheckout(owner).catch(() => {});
  let isCheckedOut = false;
  return drive(owner, {
    async prepare() {
      if (isCheckedOut) return ensureSetUp(owner);
      await ensureCheckout(owner);
      isCheckedOut = true;
      return (await finishIfLanded(owner)) ?? ensureSetUp(owner);
    },
    async admit(step, work) {
      const isAdmitted = await admit(owner, entry, yard, step, work);
      if (isAdmitted && step.kind === 'author') announce.taskSentBack(yard.events, work, owner.launch);
      return isAdmitted;
    },
    land: (work) => landStep(owner, work, yard.queue),
    async leave({ status }) {
      await yard.queue.leave(owner);
      if (status === 'completed' || !isCheckedOut) return;
      // The checkout still has the work, so this is no reason to hide why the task ended.
      await keepOnBranch(owner).catch((error) =>
        trace(owner.task, `The work could not be put on a branch: ${asTaskgateError(error).message}`),
      );
    },
  });
}

async function admit(owner: Owner, entry: Entry, yard: Yard, step: Step, work: Work): Promise<boolean> {
  const { slots, reporter } = yard;
  const { pair } = owner.launch.plan.binding;
  reporter.count(entry, owner.task);
  entry.rounds = work.rounds.length;
  entry.message = describeStep(step, work, owner);
  if (step.kind === 'end' || step.kind === 'check') return true;
  // Found out before a review is spent on it.
  if (step.kind !== 'author' && step.kind !== 'wait' && (await sendBack(owner, work))) return false;
  if (step.kind === 'complete') return true;
  if (step.kind === 'review' && work.reviewed !== work.subject) {
    // The approval that the merge carried no longer counts. The new one will name the merged tree itself.
    await owner.amend({ landing: { carried: undefined } });
    return false;
  }

  await yard.queue.leave(owner);
  const halt = yard.brake();
  if (halt) {
    owner.stop(halt);
    return false;
  }
  if (step.kind !== 'wait')
    return awaitSlot(owner, entry, yard, (step.kind === 'author' ? pair.author_runner : pair.reviewer_runner) ?? '');
  const agent = work.runs.at(-1)?.agent?.name;
  if (step.cause === 'quota' && agent) {
    const message = `${agent} has no quota until ${timestamp(new Date(step.until))}. Other agents go on.`;
    if (!slots.isHeld(agent)) yard.events.emit({ event: 'quota_wait', task: entry.id, message });
    slots.holdAgent(agent, step.until);
    giveUpSlot(entry, yard);
  }
  return true;
}

async function sendBack(owner: Owner, { task, subject }: Work): Promise<boolean> {
  const [tree = ''] = subject.trees;
  const reason = objectionTo(tree, task.root, owner.launch);
  if (reason) await owner.amend({ landing: { objection: { tree, reason, conflicts: [] } } });
  return !!reason;
}

/** False if it had to wait. */
async function awaitSlot(owner: Owner, entry: Entry, yard: Yard, agent: string): Promise<boolean> {
  const { slots } = yard;
  let waited = false;
  while (!owner.interruption() && (slots.isHeld(agent) || !slots.tryTake(entry.id))) {
    if (slots.isHeld(agent)) giveUpSlot(entry, yard);
    entry.message = slots.isHeld(agent) ? `Waiting for ${agent}'s quota` : 'Waiting for a slot';
    waited = true;
    await owner.alarm.sleep(POLL_MS);
  }
  yard.reporter.seat(entry, slots.slotOf(entry.id));
  return !waited && !owner.interruption();
}

function giveUpSlot(entry: Entry, { slots, reporter, wake }: Yard): void {
  const hadOne = slots.slotOf(entry.id) !== undefined;
  slots.release(entry.id);
  reporter.seat(entry, undefined);
  if (hadOne) wake();
}

function describeStep(step: Step, { rounds, reviewed, subject }: Work, { launch }: Owner): string {
  const { pair } = launch.plan.binding;
  switch (step.kind) {
    case 'author':
      return `${rounds.length > 0 ? 'Rework' : 'Author'}: ${pair.author_runner}`;
    case 'review':
      return `Review ${rounds.length + 1}: ${pair.reviewer_runner}`;
    case 'check':
      return `${reviewed === subject ? 'Check' : 'Check of the merge'}: ${step.command}`;
    case 'wait':
      return step.cause === 'quota' ? 'Waiting for a quota' : 'Waiting to try again';
    case 'complete':
      return 'Landing';
    case 'end':
      return 'Ending';
  }
}
