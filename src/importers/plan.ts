import { MAX_PARENT_DEPTH, type Node } from '../tasks/graph.ts';
import type { Row } from '../tasks/rows.ts';
import { breakCycles } from './cycles.ts';
import { type Known, recognise, withUids } from './identity.ts';
import type { Incoming, Place, Source } from './source.ts';

/** A task to create, with its number and its edges as numbers. */
export type Planned = Omit<Place, 'root' | 'actor'> & Node & { task: Incoming };

export type SourcePlan = {
  source: Source;
  added: Planned[];
  unchanged: number;
  warnings: { record: string; message: string }[];
};

export type Standing = {
  rows: Row[];
  firstId: number;
  /** The numbers that an unfinished import set aside, by uid. */
  reserved: Map<string, number>;
  /** The user's name for the source, in place of recognising it. */
  name?: string | undefined;
};

/** Decides what an import adds, under which numbers and with which edges. It reads and writes nothing. */
export function planImport(sources: Source[], standing: Standing): SourcePlan[] {
  const known: Known[] = withUids(standing.rows);
  const numberFor = numbering(standing);
  const plans = sources.map((source) => {
    const plan = planSource(source, known, standing, numberFor);
    for (const { id, uid, imported_from } of plan.added) known.push({ id, uid, imported_from });
    return plan;
  });

  const added = plans.flatMap((plan) => plan.added);
  const names = new Map<number | string, string>([['…', '…'], ...added.map(({ id, task }) => [id, task.id] as const)]);
  const name = (id: number | string): string => names.get(id) ?? `task ${id}`;
  for (const { node, kind, target, cycle } of breakCycles(standing.rows, added)) {
    const why = cycle
      ? `it closes the cycle ${cycle.map(name).join(' → ')}`
      : `parents nest at most ${MAX_PARENT_DEPTH} deep`;
    (node as Planned).warnings.push(
      `its ${kind === 'parent' ? 'parent' : 'blocker'} ${name(target)} is left out, because ${why}`,
    );
  }
  return plans;
}

function planSource(
  source: Source,
  known: Known[],
  { rows, name }: Standing,
  numberFor: (task: Incoming, uid: string) => number,
): SourcePlan {
  const { identify, earlier, byId } = recognise(source, known, name);
  const fresh = source.tasks.filter((task) => !earlier.has(task)).map((task) => ({ task, ...identify(task) }));
  const numbers = new Map(fresh.map(({ task, uid }) => [task, numberFor(task, uid)]));
  const targets = new Map(
    source.tasks
      .filter(({ shadowed }) => !shadowed)
      .map((task) => [task.id, numbers.get(task) ?? earlier.get(task)?.id]),
  );

  const added = fresh.map(({ task, ...identity }): Planned => {
    const warnings = [...task.warnings];
    const resolve = (role: string, ref: string | undefined): number | undefined => {
      const id = ref === undefined ? undefined : (targets.get(ref) ?? byId(ref)?.id);
      if (ref !== undefined && id === undefined)
        warnings.push(`its ${role} ${ref} was not imported, so that edge is left out`);
      return id;
    };
    return {
      task,
      ...identity,
      id: numbers.get(task) as number,
      status: 'planned',
      warnings,
      blocked_by: [...new Set(task.blocked_by)].flatMap((ref) => resolve('blocker', ref) ?? []),
      parent: resolve('parent', task.parent),
      discovered_from: resolve('origin', task.discovered_from),
    };
  });

  const isNew = new Set(numbers.values());
  const blockers = new Map(rows.map(({ id, blocked_by }) => [id, blocked_by]));
  const warnings = [...earlier].flatMap(([task, { id, retitled }]) => {
    const missed = task.blocked_by
      .flatMap((ref) => targets.get(ref) ?? [])
      .filter((other) => isNew.has(other) && !blockers.get(id)?.includes(other));
    const messages = [
      ...(retitled
        ? [`it was imported under another title as task ${id}. If this is a different backlog, name it with --source`]
        : []),
      ...[...new Set(missed)].map(
        (other) => `it waits on a task that is new here; add that with \`taskgate dep add ${id} ${other}\``,
      ),
    ];
    return messages.map((message) => ({ record: task.id, message }));
  });
  return { source, added, unchanged: earlier.size, warnings };
}

/** An export keeps its numbers in an empty workspace. Anything else is numbered on from the last task. */
function numbering({ rows, firstId, reserved }: Standing): (task: Incoming, uid: string) => number {
  const used = new Set(rows.map(({ id }) => id));
  let next = firstId;
  return (task, uid) => {
    let id = reserved.get(uid) ?? (rows.length === 0 ? task.native?.number : undefined);
    if (id === undefined || used.has(id)) id = next;
    used.add(id);
    next = Math.max(next, id + 1);
    return id;
  };
}
