import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { parse } from '../../core/schema.ts';
import { plural } from '../../core/text.ts';
import { TASK_FOLDER } from '../../workspace/own-files.ts';
import { isObject, type Line, parseJson } from '../input.ts';
import { newSource, type Source, tryRecord } from '../source.ts';
import { isPlainPath, Packed, unpack } from './files.ts';
import { exportedTask } from './task.ts';

const Header = z.object({
  taskgate_export: z.literal(1, 'this version reads only format 1; upgrade Taskgate'),
  tasks: z.int(),
  projects: z.int(),
});
const folder = z
  .string()
  .check(z.refine((name) => isPlainPath(name) && !name.includes('/'), "expected a folder's name"));
const Entry = z.discriminatedUnion('record', [
  z.object({ record: z.literal('project'), slug: folder, files: Packed }),
  z.object({
    record: z.literal('task'),
    slug: folder.check(z.regex(TASK_FOLDER), z.regex(/^\d{1,15}-/)),
    uid: z.string().check(z.minLength(1)),
    files: Packed,
  }),
]);

export function isExport(record: unknown): boolean {
  return isObject(record) && ('taskgate_export' in record || ('record' in record && 'files' in record));
}

/** A damaged export is refused whole, because edges to its missing tasks would be lost for good. */
export function readExport(path: string, [first, ...lines]: Line[]): Source {
  const read = <Schema extends z.ZodMiniType>(schema: Schema, line: Line | undefined): z.output<Schema> =>
    parse(schema, parseJson(line?.text ?? '', `${path}:${line?.number}`), `${path}:${line?.number}`, 'invalid_file');
  const { tasks, projects } = read(Header, first);
  if (lines.length < tasks + projects) {
    throw new TaskgateError(
      'invalid_file',
      `${path} is cut short: it holds ${lines.length} of ${tasks + projects} records. Export again or, if you removed lines, correct the counts on its first line.`,
    );
  }
  const source = newSource('taskgate', path);
  const withChecks: string[] = [];
  for (const entry of lines.map((line) => read(Entry, line))) {
    tryRecord(source, entry.slug, () => {
      const files = unpack(entry.files, entry.record);
      if (files[`${entry.record}.md`] === undefined)
        throw new TaskgateError('invalid_file', `it has no ${entry.record}.md. Export again.`);
      if (entry.record === 'project') source.projects.push({ slug: entry.slug, files });
      else {
        const { hasChecks, ...task } = exportedTask(entry.slug, entry.uid, files);
        source.tasks.push(task);
        if (hasChecks) withChecks.push(entry.slug);
      }
    });
  }
  if (withChecks.length > 0) {
    const names = withChecks.slice(0, 5).join(', ') + (withChecks.length > 5 ? ', …' : '');
    source.warnings.push(
      `It brings checks, which are commands that run with their task, in ${plural(withChecks.length, 'task')}: ${names}`,
    );
  }
  return source;
}
