import { existsSync, readSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { optional } from '../../core/schema.ts';
import { EXPORT_OPENING, exportBacklog } from '../../importers/native/write.ts';
import { withFile } from '../../store/read.ts';
import { replaceFile } from '../../store/write.ts';
import { filled } from '../backlog/inputs.ts';
import { backlogOf } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';

export const exportTasks = defineOperation({
  input: z.strictObject({ file: optional(filled(4096), 'where to write it (default: standard output)') }),
  output: z.object({
    tasks: z.int(),
    projects: z.int(),
    warnings: z.array(z.string()),
    file: z.optional(z.string()),
    text: optional(z.string(), 'the export, where it went neither to a file nor to a stream'),
  }),
  run(input, context) {
    const { root } = backlogOf(context);
    const file = input.file && input.file !== '-' ? resolve(context.cwd, input.file) : undefined;
    if (file) assertReplaceable(file);
    const stream = file ? undefined : context.stream;
    const lines: string[] = [];
    const exported = exportBacklog(root, stream ?? ((line) => lines.push(`${line}\n`)));
    for (const text of exported.warnings) context.report?.({ kind: 'event', text: `warning: ${text}` });
    if (!file) return stream ? exported : { ...exported, text: lines.join('') };
    replaceFile(file, Buffer.concat(lines.map((line) => Buffer.from(line))));
    return { ...exported, file };
  },
});

/** A slip of the hand must not cost the user a file, so only an earlier export is replaced. */
function assertReplaceable(file: string): void {
  if (!existsSync(dirname(file)))
    throw new TaskgateError('validation_error', `${dirname(file)} does not exist. Create it, or correct the path.`);
  const opening = Buffer.alloc(EXPORT_OPENING.length);
  const length = withFile(file, (fd) => readSync(fd, opening));
  if (length && opening.toString() !== EXPORT_OPENING)
    throw new TaskgateError('validation_error', `${file} exists and is not an export. Choose another name.`);
}
