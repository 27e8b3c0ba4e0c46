import { statfsSync } from 'node:fs';
import type { Untouched } from '../../tasks/rows.ts';

/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. On any other, a change may come from a machine that tells us nothing. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** A task.md that is a link can change with no notice in its folder. */
const RECHECK_MS = 30_000;

/**
 * The task folders with no notice since their row was checked. Linux queues a notice before the write returns, so once
 * the queue is read this is as current as a `stat` of each, which is most of the cost of a long listing.
 */
export class UntouchedFolders implements Untouched {
  readonly #folders = new Set<string>();
  #since = 0;

  constructor(
    private readonly root: string,
    private readonly isWatched: (dir: string) => boolean,
  ) {}

  has(folder: string): boolean {
    return this.#folders.has(folder);
  }

  add(folder: string): void {
    if (this.isWatched(`tasks/${folder}`)) this.#folders.add(folder);
  }

  touch(folder: string): void {
    this.#folders.delete(folder);
  }

  forget(): void {
    this.#folders.clear();
  }

  /** Undefined where notices cannot be relied on. */
  current(): Untouched | undefined {
    if (performance.now() - this.#since > RECHECK_MS) {
      this.forget();
      this.#since = performance.now();
    }
    try {
      return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(`${this.root}/tasks`).type)
        ? this
        : undefined;
    } catch {
      return undefined;
    }
  }
}
