import { claimRepositories } from '../../admission/claim.ts';
import { readHolds } from '../../admission/ledger.ts';
import { park } from '../../admission/release.ts';
import { hasCode, type TaskgateError } from '../../core/errors.ts';
import { liveness } from '../../process/identity.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { placesOf } from '../places.ts';

const POLL_MS = 200;

/** One landing at a time. The queue orders this drain's tasks; the repository's ledger keeps out everyone else. */
export class LandingQueue {
  readonly waiting: Owner[] = [];
  #holder: Owner | undefined;

  isHeldBy(owner: Owner): boolean {
    return this.#holder === owner;
  }

  /** True once the task has the turn, false if it was told to stop, or else why the repository cannot be had. */
  async take(owner: Owner): Promise<boolean | string> {
    if (this.#holder === owner) return true;
    if (!this.waiting.includes(owner)) this.waiting.push(owner);
    const { origin, base } = placesOf(owner.launch);
    for (; !owner.interruption(); await owner.alarm.sleep(POLL_MS)) {
      if (this.waiting[0] !== owner) continue;
      try {
        await claimRepositories([origin], { task: owner.task, claimant: owner.launch.watcher, landingOn: base });
        this.#holder = owner;
        return true;
      } catch (error) {
        if (!hasCode(error, 'repository_held')) throw error;
        // Another drain's landing is soon over. Any other hold may last for days.
        const isBrief = readHolds(origin).every(
          ({ landing, claimant }) => landing && (!claimant || liveness(claimant) !== 'unknown'),
        );
        if (!isBrief) return (error as TaskgateError).message;
      }
    }
    return false;
  }

  /** Safe to call for a task that is not in the queue. */
  async leave(owner: Owner): Promise<void> {
    if (!this.waiting.includes(owner)) return;
    try {
      if (this.#holder === owner) await park(placesOf(owner.launch).origin, owner.task);
    } finally {
      if (this.#holder === owner) this.#holder = undefined;
      this.waiting.splice(this.waiting.indexOf(owner), 1);
      this.waiting[0]?.alarm.ring();
    }
  }
}
