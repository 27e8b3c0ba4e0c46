import type { Halt } from '../runs/records/launch.ts';

/** Why a drain ends a task that has done nothing wrong. The next drain takes such a task up again. */
export const DRAIN_HALTS = {
  stopped: { detail: 'stopped', message: 'The drain was stopped.' },
  budget_spent: { detail: 'budget_spent', message: "The drain's budget is spent." },
} satisfies Record<string, Halt>;

export function isDrainHalt(message: string): boolean {
  return Object.values(DRAIN_HALTS).some((halt) => halt.message === message);
}

/** How the ending of a task begins when only something in the repository keeps it from landing. */
export const OBSTRUCTED = 'It is approved, and cannot land yet.';
