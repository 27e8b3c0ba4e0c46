import { exhaustion } from '../decide/budget.ts';
import { factsOf } from '../decide/facts.ts';
import { afterSetback } from '../decide/setbacks.ts';
import { blocked, type Ending } from '../records/launch.ts';
import { finalise } from '../steps/finalise.ts';
import type { Question } from '../steps/prepare.ts';
import { startRun } from '../steps/start.ts';
import { look } from './drive.ts';
import type { Owner } from './owner.ts';
import { wait } from './wait.ts';

/** Puts one question to a read-only agent, with the brakes, retries and records of any other run. */
export async function consult(owner: Owner, question: Question): Promise<{ answer: unknown } | { ending: Ending }> {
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
    if (step?.kind === 'wait') await wait(owner, step);
    else await finalise(owner, await startRun({ kind: 'question', ...question }, work, owner.launch));
    asked = true;
  }
}
