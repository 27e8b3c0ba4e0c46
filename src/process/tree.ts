import * as z from 'zod/mini';
import { type Liveness, liveness, ProcessIdentity, vantage } from './identity.ts';
import { type ProcessEntry, processTable } from './table.ts';

/** A process and everything that it started. */
export const ProcessTree = z.object({ root: ProcessIdentity, marker: z.optional(z.string()) });
export type ProcessTree = z.output<typeof ProcessTree>;

export function treeLiveness(tree: ProcessTree): Liveness {
  const root = liveness(tree.root);
  return root === 'dead' && members(tree).length > 0 ? 'alive' : root;
}

/**
 * The live processes that are provably this tree's: the root, whatever carries its marker, those `known` from an
 * earlier look, and their descendants.
 */
export function members({ root, marker }: ProcessTree, known: ProcessEntry[] = []): ProcessEntry[] {
  if (root.boot_id !== vantage().boot_id || root.pid_namespace !== vantage().pid_namespace) return [];
  const all = processTable.readAll().filter(({ zombie, pid }) => !zombie && pid !== process.pid);
  const pidWasReused = all.some(({ pid, start }) => pid === root.pid && start !== root.start);
  const belongs = (entry: ProcessEntry): boolean => {
    if ([root, ...known].some(({ pid, start }) => pid === entry.pid && start === entry.start)) return true;
    if (!processTable.markerOf) return entry.group === root.pid && !pidWasReused;
    return !!marker && Number(entry.start) >= Number(root.start) && processTable.markerOf(entry.pid) === marker;
  };
  const found = new Set(all.filter(belongs));
  for (const { pid } of found) for (const entry of all) if (entry.parent === pid) found.add(entry);
  return [...found];
}
