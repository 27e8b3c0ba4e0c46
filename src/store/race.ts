import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../core/errors.ts';

/** What an attempt returns when another process committed first. */
export const LOST = Symbol('lost');

const STALE_MS = 2000;

/**
 * Repeats an attempt on `path` until it is not lost.
 *
 * The lock decides nothing: two processes can take one stale lock, and a paused holder is robbed of it. Each attempt
 * must commit by a step that only one process can win. The lock merely queues the losers so that they stop colliding.
 */
export async function untilWon<T>(path: string, attempt: () => T | typeof LOST): Promise<T> {
  let result = attempt();
  while (result === LOST) result = await inTurn(path, attempt);
  return result;
}

/** Queues behind others who work on `path`. This is a courtesy, and excludes nobody. */
export async function inTurn<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const unlock = await takeTurn(path);
  try {
    return await work();
  } finally {
    await unlock().catch(() => {});
  }
}

async function takeTurn(path: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  for (;;) {
    try {
      return await lock(path, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      // Of several that clear one stale lock, one may remove the lock that another has just made.
      const wasRobbed = hasCode(error, 'ENOENT') && existsSync(dirname(path));
      if (!wasRobbed && !hasCode(error, 'ELOCKED')) throw error;
      await sleep(2 + Math.random() * 20);
    }
  }
}
