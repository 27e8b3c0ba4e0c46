import { SETTINGS_FILE, TASK_FOLDER } from '../../workspace/own-files.ts';

/** What a changed file is about. `key` is a task's folder or a project's slug. */
export type Subject = { event: 'task' | 'run' | 'project' | 'drain' | 'settings'; key?: string };

/** What people and the backlog's commands write. Everything else in a task's folder comes from its runs. */
const TASK_FILES = ['task.md', 'history.jsonl', 'task_contract.json', 'plan.md'];

/** Drafts, locks and editors' scratch files come and go, and the file that they stand for has its own event. */
const PASSING = /^\.(?!runner$|state$)|\.lock$|~$/;

/** `path` is relative to the root. */
export function subjectOf(path: string): Subject | undefined {
  const parts = path.split('/');
  const [top, second, third] = parts;
  if (PASSING.test(parts.at(-1) ?? '')) return undefined;
  if (path === SETTINGS_FILE) return { event: 'settings' };
  if (top === '.state' && second === 'drains') return { event: 'drain' };
  if (top === 'data' && second === 'projects' && third) return { event: 'project', key: third };
  if (top !== 'tasks' || !second || !TASK_FOLDER.test(second)) return undefined;
  return { event: !third || TASK_FILES.includes(third) ? 'task' : 'run', key: second };
}

/** The folders that hold such files, and those on the way to them. */
export function isFollowed(path: string): boolean {
  return /^(tasks(\/\d+-[^/]*(\/(\.runner|reviews|deliverables))?)?|data(\/projects(\/[^/.][^/]*)?)?|\.state(\/drains(\/[^/.]+)?)?)$/.test(
    path,
  );
}
