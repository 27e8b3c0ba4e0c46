import { exhaustion } from '../decide/budget.ts';
import { factsOf, type Step } from '../decide/facts.ts';
import { afterSetback } from '../decide/setbacks.ts';
import { blocked, type Ending } from '../records/launch.ts';
import { finalise } from '../steps/finalise.ts';
import type { Question } from '../steps/prepare.ts';
import { startRun } from '../steps/start.ts';
import { look } from './drive.ts';
import type { Owner } from './owner.ts';

export type Consulted = { answer: unknown } | { ending: Ending } | { wait: Extract<Step, { kind: 'wait' }> };

/** Puts one question to a read-only agent, with the brakes and records of any other run. Waiting is the caller's part. */
export async function consult(owner: Owner, question: Question): Promise<Consulted> {
  for (let asked = false; ; ) {
    const work = look(owner);
    const facts = factsOf(work, owner.launch, owner.interruption());
    const last = asked ? work.runs.at(-1)?.outcome : undefined;
    if (last?.kind === 'answered') return { answer: last.answer };
    if (facts.stopRequest) return { ending: blocked(facts.stopRequest.detail, facts.stopRequest.message) };
    const exhausted = exhaustion(facts.spent, facts.limits);
    if (exhausted) return { ending: blocked('budget_spent', exhausted) };

    const step = asked ? afterSetback(facts) : undefined;
    if (step?.kind === 'end') return { ending: step.ending };
    if (step?.kind === 'wait') return { wait: step };
    await finalise(owner, await startRun({ kind: 'question', ...question }, work, owner.launch));
    asked = true;
  }
}
