import type { Fields, Status } from './fields.ts';

/** The `delivery` workflow in its order, each stage with the status that it stands for. */
const DELIVERY = {
  new: 'planned',
  triage: 'planned',
  specifying: 'planned',
  ready_for_build: 'planned',
  building: 'in_progress',
  reviewing: 'in_progress',
  security_review: 'in_progress',
  qa_review: 'in_progress',
  release_pending: 'in_progress',
  done: 'completed',
} as const;

export const STAGE_STATUS: Record<string, Status | undefined> = {
  ...DELIVERY,
  blocked: 'blocked',
  invalid: 'cancelled',
};

const ORDER = Object.keys(DELIVERY);
const STAGE_FOR = {
  planned: 'ready_for_build',
  in_progress: 'building',
  blocked: 'blocked',
  completed: 'done',
  cancelled: null,
  unknown: null,
};

type Staged = { status: Fields['status']; stage?: string | null };

/** The status is the truth: when a run or a hand edit moves it away from the stored stage, the stage follows. */
export function stageOf({ status, stage }: Staged): string | null {
  if (!stage) return null;
  return STAGE_STATUS[stage] === status ? stage : stage === 'invalid' ? null : STAGE_FOR[status];
}

/** One step forward, or back to building from a review. A blocked task keeps its stored stage, and returns to it. */
export function nextStages(task: Staged): string[] {
  const stage = stageOf(task) ?? (task.status === 'planned' ? 'new' : STAGE_FOR[task.status]);
  if (stage === 'invalid' || stage === null) return [];
  if (stage === 'blocked')
    return [ORDER.includes(task.stage ?? '') && task.stage !== 'done' ? (task.stage as string) : 'new', 'invalid'];
  const at = ORDER.indexOf(stage);
  const rework = /review/.test(stage) ? ['building'] : [];
  return [...ORDER.slice(at + 1, at + 2), ...rework, 'blocked', 'invalid'];
}

/** A delivery task is not offered to workers until it has been specified. */
export function isSpecified(task: Staged): boolean {
  return !['new', 'triage', 'specifying'].includes(stageOf(task) ?? '');
}
