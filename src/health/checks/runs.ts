import { supervisionOf } from '../../runs/report/supervision.ts';
import { locate } from '../../tasks/task.ts';
import type { Findings } from '../finding.ts';

/** Of launches that have not ended, those that nothing watches. */
export function checkRuns(root: string, folders: string[], { problems, notices }: Findings): void {
  for (const folder of folders) {
    const task = locate(root, folder);
    const { id } = task;
    const { launch, watcher, child } = supervisionOf(task);
    if (!launch || launch.ending || watcher === 'alive') continue;
    if (watcher === 'unknown' || child === 'unknown') {
      const fix = `If that container is gone for good, say so with \`taskgate abandon ${id} --reason …\`.`;
      notices.push(`Task ${id} was started in another PID namespace, and may still be running. ${fix}`);
    } else if (child === 'alive') {
      const fix = `Give it one with \`taskgate reattach ${id}\`, or end it with \`taskgate stop ${id}\`.`;
      problems.push({ kind: 'run', message: `Task ${id} is running with no watcher. ${fix}` });
    } else {
      const fix = `Carry on with \`taskgate run ${id}\`, or only record that with \`taskgate health --fix\`.`;
      problems.push({ kind: 'run', message: `The run of task ${id} died. ${fix}` });
    }
  }
}
