import * as z from 'zod/mini';

/** Exactly what is judged. An approval counts for this and for nothing that differs from it. */
export const Subject = z.object({
  /** One for each of the task's repositories. */
  trees: z.array(z.string()),
  contract: z.string(),
  /** A digest of the results that lie outside any repository; null if there are none. */
  deliverables: z.nullable(z.string()),
});
export type Subject = z.output<typeof Subject>;

/** Names the first part that differs. */
export function differenceBetween(a: Subject, b: Subject): 'tree' | 'contract' | 'deliverables' | undefined {
  if (a.trees.join() !== b.trees.join()) return 'tree';
  if (a.contract !== b.contract) return 'contract';
  return a.deliverables === b.deliverables ? undefined : 'deliverables';
}
