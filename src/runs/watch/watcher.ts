import { locate, readTask } from '../../tasks/task.ts';
import { superviseDetached } from './detached.ts';
import { drive } from './drive.ts';
import { Assignment } from './protocol.ts';
import { staySmall } from './stay-small.ts';
import { takeTask } from './take.ts';

/** The detached process that owns a task's run from its launch to its end. */
export function watcherMain(): Promise<void> {
  staySmall();
  return superviseDetached(Assignment, async ({ root, folder, plan, boundary, reattaching, destination }) => {
    const owner = await takeTask(readTask(locate(root, folder)), plan, boundary, { reattaching });
    owner.destination = destination ?? null;
    return { stop: () => owner.stop(), run: (underWay) => drive(owner, { underWay }) };
  });
}
