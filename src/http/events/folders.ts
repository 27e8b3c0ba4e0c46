import { type FSWatcher, readdirSync, statSync, watch } from 'node:fs';
import { hasCode } from '../../core/errors.ts';

const POLL_MS = 150;

/** Says which entry of which folder changed. With no name, it was the folder itself. */
type Listener = (dir: string, name: string | undefined) => void;

/** Watches a set of folders, each without its subfolders. Those that the system will not watch are polled. */
export class FolderWatch {
  readonly #watched = new Map<string, FSWatcher>();
  readonly #polled = new Map<string, Map<string, number>>();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly listener: Listener,
  ) {}

  /** `dir` is relative to the root. Returns false if it is no folder. */
  add(dir: string): boolean {
    try {
      const watcher = watch(`${this.root}/${dir}/`, (_kind, name) => this.listener(dir, name ?? undefined));
      this.#watched.set(
        dir,
        watcher.on('error', () => this.#poll(dir)),
      );
      return true;
    } catch (error) {
      const exists = !hasCode(error, 'ENOENT', 'ENOTDIR');
      if (exists) this.#poll(dir);
      return exists;
    }
  }

  remove(dir: string): void {
    this.#watched.get(dir)?.close();
    this.#watched.delete(dir);
    this.#polled.delete(dir);
  }

  /** Whether the system tells us of each change there as it happens. */
  isWatched(dir: string): boolean {
    return this.#watched.has(dir);
  }

  close(): void {
    for (const dir of [...this.#watched.keys(), ...this.#polled.keys()]) this.remove(dir);
    clearInterval(this.#timer);
  }

  #poll(dir: string): void {
    this.remove(dir);
    this.#polled.set(dir, changeTimes(`${this.root}/${dir}`));
    this.#timer ??= setInterval(() => this.#compare(), POLL_MS);
  }

  #compare(): void {
    for (const [dir, before] of [...this.#polled]) {
      const now = changeTimes(`${this.root}/${dir}`);
      this.#polled.set(dir, now);
      for (const name of new Set([...before.keys(), ...now.keys()]))
        if (before.get(name) !== now.get(name)) this.listener(dir, name);
    }
  }
}

/** When each entry of a folder last changed. What cannot be read is left out. */
export function changeTimes(dir: string): Map<string, number> {
  const times = new Map<string, number>();
  for (const name of namesIn(dir)) {
    try {
      times.set(name, statSync(`${dir}/${name}`).ctimeMs);
    } catch {}
  }
  return times;
}

export function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}
