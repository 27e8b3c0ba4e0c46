import type { GateFacts } from '../../completion/gates.ts';
import { sameTerms } from '../../review/binding.ts';
import type { Limits } from '../../workspace/settings.ts';
import { type Run, treesOf } from '../records/journal.ts';
import type { Ending, Goal, Halt, Launch } from '../records/launch.ts';
import { type Spent, spentBy } from './budget.ts';
import type { Work } from './observe.ts';

export type PastRun = Pick<Run, 'run_id' | 'kind' | 'outcome' | 'progress_key' | 'mending' | 'finished_ms'>;

/** All that the next step depends on. */
export type Facts = GateFacts & {
  goal: Goal;
  now: number;
  cancelled: boolean;
  stopRequest: Halt | undefined;
  /** A person has accepted this very work, which has only to land. */
  overridden: boolean;
  limits: Limits;
  spent: Spent;
  /** No author has yet run under this launch's binding, or what the author wrote has been reverted. */
  needsFreshAuthor: boolean;
  progressKey: string;
  runs: PastRun[];
  /** The last of `runs`: those since a person last gave a command. */
  attempt: PastRun[];
};

export type Step =
  | { kind: 'author' }
  | { kind: 'check'; command: string }
  | { kind: 'review' }
  | { kind: 'wait'; until: number; cause: 'quota' | 'retry' }
  | { kind: 'complete' }
  | { kind: 'end'; ending: Ending };

export function factsOf(work: Work, launch: Launch, stopRequest: Halt | undefined): Facts {
  const { runs, paperwork, checks, review, progressKey } = work;
  const [base, left] = [treesOf(launch.bases), runs.at(-1)?.after];
  const reverted = !launch.plan.isolation && !!left && treesOf(left) !== base && treesOf(work.snapshots) === base;
  return {
    ...{ runs, paperwork, checks, review, progressKey, stopRequest },
    overridden:
      !!launch.landing?.override &&
      launch.landing.override.tree === work.reviewed.trees[0] &&
      !work.paperwork.some(({ gate }) => gate === 'landing_refused'),
    goal: launch.plan.goal,
    now: Date.now(),
    cancelled: work.task.status === 'cancelled',
    limits: launch.plan.settings.limits,
    spent: spentIn(runs, launch),
    needsFreshAuthor: !sameTerms(work.binding, launch.plan.binding) || reverted,
    attempt: runs.filter(({ attempt }) => attempt === launch.attempt),
  };
}

export function spentIn(runs: Run[], launch: Launch): Spent {
  return spentBy(runs.filter(({ allowance }) => allowance === launch.allowance));
}
