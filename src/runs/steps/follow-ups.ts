import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../../core/ids.ts';
import { oneLine } from '../../core/text.ts';
import { parseObjects } from '../../store/lines.ts';
import { readTail } from '../../store/read.ts';
import type { Task } from '../../tasks/task.ts';

/** The detail of a blocked task that an agent suggested and no person has accepted. */
export const PROPOSED = 'proposed';

const MAX_PER_RUN = 10;

const FollowUp = z.object({ title: z.string().check(z.trim(), z.minLength(1)), summary: z.optional(z.string()) });

/** Files what an agent noticed on the way as blocked tasks, once each. It can give them words, and nothing that runs. */
export async function fileFollowUps(task: Task, notebook: string, agent: string): Promise<string[]> {
  const path = join(notebook, 'follow-ups.jsonl');
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return [];
  const { createTask } = await import('../../tasks/create.ts');
  const noticed = parseObjects(readTail(path, 256 * 1024).text).flatMap((line) => FollowUp.safeParse(line).data ?? []);
  const notes: string[] = [];
  for (const { title, summary } of noticed.slice(0, MAX_PER_RUN)) {
    const filed = await createTask(
      task,
      {
        ...{ title: oneLine(title), summary, discovered_from: task.id, repos: task.repos, projects: task.projects },
        status: 'blocked',
        status_detail: PROPOSED,
        request_id: `follow-up:${task.uid ?? task.id}:${digest(title.toLowerCase()).slice(7, 23)}`,
      },
      agent,
    );
    if (filed.reused) continue;
    notes.push(
      `Proposed task ${filed.id}, "${filed.title}". Accept it with \`taskgate set-status ${filed.id} planned\`.`,
    );
  }
  return notes;
}
