import { park } from '../../admission/release.ts';
import { timestamp } from '../../core/time.ts';
import type { Task } from '../../tasks/task.ts';
import { blocked, type Plan } from '../records/launch.ts';
import { updateRunnerFile } from '../records/runner-file.ts';
import { recordPlan } from '../steps/record-plan.ts';
import { FOREGROUND, takeTask } from '../watch/take.ts';

/** A launch with no run: it takes the repositories and binds the reviewer, then leaves the writing to the claimant. */
export async function handOver(task: Task, plan: Plan): Promise<void> {
  const owner = await takeTask(task, plan, FOREGROUND, { claiming: true });
  try {
    await recordPlan(owner);
  } finally {
    for (const repository of plan.repositories) await park(repository, owner.task);
    const ending = blocked('awaiting_review', `${plan.binding.pair.author_runner} is working on it.`);
    await updateRunnerFile(task, {
      finished_at: timestamp(),
      launch: { ...owner.launch, ending: { ...ending, files_changed: 0, changes: [] } },
    });
  }
}
