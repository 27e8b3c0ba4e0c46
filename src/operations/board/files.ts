import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { DELIVERABLE_LIMITS, MANIFEST } from '../../completion/deliverables.ts';
import { TaskgateError } from '../../core/errors.ts';
import { described } from '../../core/schema.ts';
import { oneLine } from '../../core/text.ts';
import { readTail } from '../../store/read.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { filled, task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';

// Only regular files are read. A link in a cloned backlog could otherwise show a reader any file on the server.

const DOCUMENTS = ['plan.md', 'findings.md', 'verification.md', 'sources.md', 'trace.md'];
const DOCUMENT_BYTES = 64 * 1024;

export const deliverable = defineOperation({
  input: z.strictObject({ task, name: described(filled(), "the file's name") }),
  output: z.object({ base64: z.string() }),
  run({ task: ref, name }, context) {
    const task = taskAt(context, ref);
    const found = deliverablesOf(task).find((each) => each.name === name);
    if (!found) {
      const message = `Task ${task.id} has no deliverable "${oneLine(name, 80)}". See \`taskgate deliverables ${task.id}\`.`;
      throw new TaskgateError('not_found', message);
    }
    const path = join(task.dir, 'deliverables', found.name);
    if (found.bytes > DELIVERABLE_LIMITS.bytes)
      throw new TaskgateError('too_large', `${path} is over ${DELIVERABLE_LIMITS.bytes / 2 ** 20} MiB. Open it there.`);
    return { base64: readFileSync(path, 'base64') };
  },
});

export function deliverablesOf(task: TaskLocation): { name: string; bytes: number }[] {
  const dir = join(task.dir, 'deliverables');
  if (!lstatSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir).flatMap((name) => {
    const stats = lstatSync(join(dir, name), { throwIfNoEntry: false });
    return stats?.isFile() && name !== MANIFEST && !name.startsWith('.') ? { name, bytes: stats.size } : [];
  });
}

export function documentsOf({ dir }: TaskLocation): { name: string; text: string; whole: boolean }[] {
  return DOCUMENTS.filter((name) => lstatSync(join(dir, name), { throwIfNoEntry: false })?.isFile()).map((name) => ({
    name,
    ...readTail(join(dir, name), DOCUMENT_BYTES),
  }));
}
