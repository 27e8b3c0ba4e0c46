import { plainText } from '../store/read.ts';
import { locate } from '../tasks/task.ts';
import { checked } from '../tasks/update.ts';
import { assertFewEnough } from './input.ts';
import { type Incoming, type Source, skip, tryRecord } from './source.ts';

/** As wide as any real number, so that a task which fits with it fits with its own. */
const WIDE = 99_999_999;

/** Leaves only tasks that can be written and read back, each once, so that no import fails halfway on its input. */
export function screen(source: Source, onTask: () => void): void {
  assertFewEnough(source.tasks.length, source.path);
  const seen = new Set<string>();
  const ids = new Set<string>();
  const kept = new Set<Incoming>();
  for (const task of source.tasks.toSorted((a, b) => Number(!!a.shadowed) - Number(!!b.shadowed))) {
    onTask();
    const key = task.native?.uid ?? JSON.stringify([task.id, task.title]);
    if (seen.has(key)) skip(source, task.id, 'a second copy of the same task');
    else {
      tryRecord(source, task.id, () => {
        assertReadsBack(task);
        task.shadowed = ids.has(task.id);
        if (task.shadowed) task.warnings.push('another task has the same id, and edges to that id mean the other');
        seen.add(key);
        ids.add(task.id);
        kept.add(task);
      });
    }
  }
  source.tasks = source.tasks.filter((task) => kept.has(task));
}

function assertReadsBack(task: Incoming): void {
  const { name, files } = task.render({
    root: '/',
    actor: 'import',
    id: WIDE,
    uid: '0'.repeat(32),
    imported_from: task.id.padEnd(200),
    warnings: [],
    blocked_by: task.blocked_by.map(() => WIDE),
    parent: WIDE,
    discovered_from: WIDE,
  });
  checked({ ...locate('', name), dir: task.id }, plainText(`${files['task.md']}`));
}
