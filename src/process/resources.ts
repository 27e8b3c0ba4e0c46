import { members, type ProcessTree } from './tree.ts';

export type Resources = { processes: number; cpu_percent: number; memory_bytes: number };

/** CPU and resident memory, summed over the tree. */
export async function resourcesOf(tree: ProcessTree): Promise<Resources> {
  const { default: pidusage } = await import('pidusage');
  // One at a time, because any of them may exit while being read.
  const samples = await Promise.all(members(tree).map(({ pid }) => pidusage(pid).catch(() => undefined)));
  pidusage.clear();
  const live = samples.filter((sample) => sample !== undefined);
  return {
    processes: live.length,
    cpu_percent: Math.round(live.reduce((sum, { cpu }) => sum + (Number.isFinite(cpu) ? cpu : 0), 0)),
    memory_bytes: live.reduce((sum, { memory }) => sum + memory, 0),
  };
}
