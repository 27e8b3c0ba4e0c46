import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { folderName, slugify } from '../../tasks/create.ts';
import { moveTask } from '../../tasks/move.ts';
import { singleLine } from '../../tasks/sections.ts';
import { readTaskFile } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { assertRevision, changeTask, taskToChange } from './change.ts';
import { liveRun } from './engine.ts';
import { actorName, filled, revision, task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';

export const rename = defineOperation({
  input: z.strictObject({
    task,
    name: described(filled(), "the folder's name after its number"),
    title: optional(filled(), 'a new title as well'),
    revision,
    as: actorName,
  }),
  output: Changed,
  async run(input, context) {
    const location = taskToChange(context, input.task);
    const { id } = location;
    const slug = slugify(input.name.replace(new RegExp(`^0*${id}-`), ''));
    if (!slug)
      throw new TaskgateError(
        'validation_error',
        `"${input.name}" has no Latin letter or digit to name a folder with. Choose another name.`,
      );
    assertRevision(readTaskFile(location), input.revision);
    if (await liveRun(location)) {
      throw new TaskgateError(
        'already_running',
        `Task ${id} has a live run, which writes to its folder. Wait, or run \`taskgate stop ${id}\`.`,
      );
    }
    const moved = await moveTask(location, () => folderName(id, slug));
    const title = input.title && singleLine(input.title);
    return presentFile(await changeTask(moved, { as: input.as }, context, () => ({ title })));
  },
});
