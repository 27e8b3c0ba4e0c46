import { statSync } from 'node:fs';
import { changeTimes, FolderWatch, namesIn } from './folders.ts';
import { isFollowed, type Subject, subjectOf } from './subjects.ts';
import { UntouchedFolders } from './untouched.ts';

/** Follows the files of one workspace, whichever process writes them. */
export class WorkspaceWatch {
  readonly untouched: UntouchedFolders;
  readonly #folders: FolderWatch;
  /** Each followed folder, with those that are followed inside it. */
  readonly #followed = new Map<string, Set<string> | undefined>();
  #identity: string;

  constructor(
    readonly root: string,
    /** Hears of every change, with its subject if it has one. */
    private readonly listener: (subject: Subject | undefined) => void,
  ) {
    this.#folders = new FolderWatch(root, (dir, name) => this.#changed(dir, name));
    this.untouched = new UntouchedFolders(root, (dir) => this.#folders.isWatched(dir));
    this.#identity = identityOf(root);
    this.#follow('', '', false);
  }

  /** Nothing that we watch would tell us if the root itself were replaced. */
  checkRoot(): void {
    const identity = identityOf(this.root);
    if (identity === this.#identity) return;
    this.#identity = identity;
    this.#follow('', '', true);
  }

  /** What has changed since a moment, by the files' own times. A removal shows only as a change to its parent. */
  changedSince(time: number): { subjects: Subject[]; mayHaveRemovals: boolean } {
    const paths = [...this.#followed.keys()].flatMap((dir) =>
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
    const path = name ? within(dir, name) : dir;
    this.listener(subjectOf(path));
    if (name && isFollowed(path)) this.#follow(path, dir, true);
  }

  /** Files can appear in a new folder before it is watched, so all that it holds counts as changed. */
  #follow(dir: string, parent: string, isNews: boolean): void {
    this.#forget(dir);
    this.#followed.get(parent)?.delete(dir);
    if (!this.#folders.add(dir)) return;
    this.#followed.set(dir, undefined);
    if (dir) this.#followed.set(parent, (this.#followed.get(parent) ?? new Set<string>()).add(dir));
    for (const path of namesIn(`${this.root}/${dir}`).map((name) => within(dir, name))) {
      if (isNews) this.listener(subjectOf(path));
      if (isFollowed(path)) this.#follow(path, dir, isNews);
    }
  }

  #forget(dir: string): void {
    if (!this.#followed.has(dir)) return;
    for (const inner of this.#followed.get(dir) ?? []) this.#forget(inner);
    this.#followed.delete(dir);
    this.#folders.remove(dir);
    this.listener(subjectOf(dir));
  }
}

function within(dir: string, name: string): string {
  return dir ? `${dir}/${name}` : name;
}

/** An inode's number can be used again at once, but not with the same time of birth. */
function identityOf(dir: string): string {
  try {
    const { dev, ino, birthtimeMs } = statSync(dir);
    return `${dev} ${ino} ${birthtimeMs}`;
  } catch {
    return '';
  }
}
