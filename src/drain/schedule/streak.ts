import type { Ending } from '../../runs/records/launch.ts';

const TASKS_TO_PAUSE: Partial<Record<string, number>> = {
  login_required: 1,
  sandbox_unavailable: 1,
  agent_failed: 3,
  no_verdict: 3,
  setup_failed: 3,
  engine_error: 3,
};

/** Notices when tasks fail alike, one after another. The fault is then in what they share, and not in them. */
export class FailureStreak {
  #signature: string | undefined;
  #tasks: number[] = [];

  /** The tasks that have now failed in this same way, if they are enough to pause for. */
  record(task: number, { detail, message }: Ending): number[] | undefined {
    const enough = TASKS_TO_PAUSE[detail ?? ''];
    // Ids, times and paths differ from one task to the next.
    const signature = enough ? `${detail} ${message.split('\n', 1)[0]?.replace(/\S*[\d/]\S*/g, '#')}` : undefined;
    if (signature !== this.#signature) this.#tasks = [];
    this.#signature = signature;
    this.#tasks.push(task);
    return enough && this.#tasks.length >= enough ? this.#tasks : undefined;
  }
}
