import { join } from 'node:path';
import { digest, randomId } from '../core/ids.ts';
import { oneLine } from '../core/text.ts';
import { timestamp } from '../core/time.ts';
import { appendRecord, readObjects } from '../store/lines.ts';
import { createTask } from '../tasks/create.ts';
import type { Task } from '../tasks/task.ts';

const OBLIGATIONS_FILE = 'reviews/infrastructure-obligations.jsonl';

/** `defect` is the same for every recurrence. `detail` is what was seen this time. */
export type Outage = { defect: string; detail: string };

/** Files one task in the workspace for a defect that keeps reviews from happening, and says which that is. */
export async function fileOutage(task: Task, { defect, detail }: Outage, actor: string): Promise<string> {
  const defect_key = digest(oneLine(defect).toLowerCase()).slice(7, 23);
  const filed = await createTask(
    task,
    {
      title: oneLine(`Restore independent review: ${defect}`, 120),
      summary: `Task ${task.id} could not be reviewed. ${detail}`,
      // It needs a person. A drain would only hand it to an author whose work nobody can review.
      ...{ status: 'blocked', status_detail: 'review_outage', discovered_from: task.id },
      request_id: `review-outage:${defect_key}`,
    },
    actor,
  );
  const path = join(task.dir, OBLIGATIONS_FILE);
  if (!readObjects(path).some((line) => line.defect_key === defect_key)) {
    appendRecord(path, {
      ...{ schema_version: 1, kind: 'review_infrastructure_defect', event_id: randomId(), recorded_at: timestamp() },
      ...{ defect_key, reference: defect, reason: detail, reused_existing_number: filed.reused },
      separate_task_number: `tasks/${filed.folder}`,
    });
  }
  return `Task ${filed.id} tracks the outage.`;
}
