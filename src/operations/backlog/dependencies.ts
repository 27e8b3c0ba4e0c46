import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { described } from '../../core/schema.ts';
import { changeEdges } from '../../tasks/edges.ts';
import { taskNumber } from '../../tasks/fields.ts';
import { ancestorsOf, blockersOf, lookupIn, type Node } from '../../tasks/graph.ts';
import { lookupOnDisk } from '../../tasks/ready.ts';
import { allRows, type Row } from '../../tasks/rows.ts';
import { readTask } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { changeTask, taskToChange } from './change.ts';
import { actorName, ref, revision, task } from './inputs.ts';
import { Changed, presentFile } from './outputs.ts';
import { findTask } from './scope.ts';

const edge = z.strictObject({
  task,
  blocker: described(ref(), 'the task that must complete first'),
  revision,
  as: actorName,
});
const Related = z.array(z.object({ id: z.int(), status: z.string(), title: z.string() }));

export const addDependency = defineOperation({
  input: edge,
  output: Changed,
  async run(input, context) {
    const location = taskToChange(context, input.task);
    const blocker = findTask(context, input.blocker).id;
    const file = await changeEdges(location.root, location.folder, (assertAcyclic) =>
      changeTask(location, input, context, (task) => {
        const blocked_by = [...new Set([...task.blocked_by, blocker])];
        assertAcyclic({ ...task, blocked_by });
        return { blocked_by };
      }),
    );
    return presentFile(file);
  },
});

export const removeDependency = defineOperation({
  input: edge,
  output: Changed,
  async run(input, context) {
    const location = taskToChange(context, input.task);
    const own = readTask(location);
    const holders = [own, ...ancestorsOf(own, lookupOnDisk(own.root))];
    const holderOf = (id: number | undefined): Node | undefined =>
      holders.find(({ blocked_by }) => blocked_by?.some((other) => other === id));
    // An edge to a task that no longer exists must be removable too.
    const named = taskNumber(input.blocker);
    const blocker = holderOf(named) ? named : findTask(context, input.blocker).id;
    const holder = holderOf(blocker) ?? own;
    if (holder !== own) {
      throw new TaskgateError(
        'validation_error',
        `That edge belongs to task ${holder.id}, a parent. Run \`taskgate dep remove ${holder.id} ${blocker}\`.`,
      );
    }
    return presentFile(
      await changeTask(location, input, context, (task) => ({
        blocked_by: task.blocked_by.filter((id) => id !== blocker),
      })),
    );
  },
});

export const dependencies = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({ id: z.int(), blocked_by: Related, blocks: Related, parent: Related, children: Related }),
  run(input, context) {
    const own = readTask(findTask(context, input.task));
    const rows = allRows(own).toReversed();
    const lookup = lookupIn(rows);
    const brief = (id: number): z.output<typeof Related>[number] => ({
      id,
      status: lookup(id)?.status ?? 'missing',
      title: lookup(id)?.title ?? '',
    });
    const where = (test: (row: Row) => boolean | undefined): z.output<typeof Related> =>
      rows.filter(test).map(({ id }) => brief(id));
    return {
      id: own.id,
      blocked_by: blockersOf(own, lookup).map(brief),
      blocks: where(({ blocked_by }) => blocked_by?.includes(own.id)),
      parent: own.parent === null ? [] : [brief(own.parent)],
      children: where(({ parent }) => parent === own.id),
    };
  },
});
