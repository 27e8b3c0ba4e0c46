import { changeTimes, FolderWatch, namesIn } from './folders.ts';
import { isFollowed, type Subject, subjectOf } from './subjects.ts';

/** Follows the files of one workspace, whichever process writes them. */
export class WorkspaceWatch {
  readonly #folders: FolderWatch;
  readonly #followed = new Set<string>();

  constructor(
    readonly root: string,
    /** Hears of every change, with its subject if it has one. */
    private readonly listener: (subject: Subject | undefined) => void,
  ) {
    this.#folders = new FolderWatch(root, (dir, name) => this.#changed(dir, name));
    this.#follow('');
  }

  /** What has changed since a moment, by the files' own times. A removal shows only as a change to its parent. */
  changedSince(time: number): { subjects: Subject[]; mayHaveRemovals: boolean } {
    const paths = [...this.#followed].flatMap((dir) =>
      [...changeTimes(`${this.root}/${dir}`)].flatMap(([name, changed]) =>
        changed >= time ? [within(dir, name)] : [],
      ),
    );
    return {
      subjects: paths.flatMap((path) => subjectOf(path) ?? []),
      mayHaveRemovals: paths.includes('tasks') || paths.includes('data/projects'),
    };
  }

  close(): void {
    this.#folders.close();
  }

  #changed(dir: string, name: string | undefined): void {
    const path = name === undefined ? dir : within(dir, name);
    this.listener(subjectOf(path));
    // Files can appear in a new folder before it is watched, so all that it holds counts as changed.
    if (isFollowed(path)) this.#follow(path, true);
  }

  #follow(dir: string, isNews = false): void {
    const [wasFollowed, exists] = [this.#followed.has(dir), this.#folders.add(dir)];
    if (!exists) {
      if (wasFollowed) this.#forget(dir);
      return;
    }
    this.#followed.add(dir);
    for (const path of namesIn(`${this.root}/${dir}`).map((name) => within(dir, name))) {
      if (isNews) this.listener(subjectOf(path));
      if (isFollowed(path)) this.#follow(path, isNews);
    }
  }

  #forget(gone: string): void {
    for (const dir of this.#followed) {
      if (dir !== gone && !dir.startsWith(`${gone}/`)) continue;
      this.#followed.delete(dir);
      this.#folders.remove(dir);
      this.listener(subjectOf(dir));
    }
  }
}

function within(dir: string, name: string): string {
  return dir ? `${dir}/${name}` : name;
}
