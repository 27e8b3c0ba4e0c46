import * as z from 'zod/mini';
import { Landed } from '../../completion/receipt.ts';
import { Repository } from '../../git/repository.ts';

/** The task works in a private checkout, and completes only once that work is on `branch` of `origin`. */
export const Isolation = z.object({
  origin: Repository,
  branch: z.string(),
  land: z.enum(['auto', 'manual']),
  /** Under `manual`, the reviewed tree that a person has said may land. */
  permit: z.optional(z.string()),
});
export type Isolation = z.output<typeof Isolation>;

/** How far an isolated task has come towards its branch. It passes from each launch to the next. */
export const Landing = z.lazy(() =>
  z.partial(
    z.object({
      /** The checkout has been made, and `setup` has passed in it since its dependencies last changed. */
      checked_out: z.boolean(),
      set_up: z.boolean(),
      /** Ignored files that were copied into the checkout. */
      included: z.array(z.string()),
      /** Written before a merge touches the checkout, so that one cut short can be undone. */
      merging: z.object({ candidate: z.string() }),
      /** A conflict-free merge turned the reviewed tree into this one, which may land on the same approval. */
      carried: z.object({
        reviewed_tree: z.string(),
        tree: z.string(),
        shared: z.array(z.string()),
        since: z.string(),
      }),
      audit: Landed.shape.audit,
      /** Why this very tree goes back to its author. `conflicts` must also lose their markers. */
      objection: z.object({ tree: z.string(), reason: z.string(), conflicts: z.array(z.string()) }),
      /** `green` is the checks that had passed when the person accepted. They must pass on a merge too. */
      override: z.object({ tree: z.string(), by: z.string(), reason: z.string(), green: z.array(z.string()) }),
      /** Written before the branch is moved to it, so that a landing is never made twice. */
      commit: z.string(),
      /**
       * The task's own branch, and its tips that Taskgate wrote or has continued from. Any other is a person's commit,
       * which makes the branch `theirs`: it is never moved or deleted again.
       */
      kept: z.object({ branch: z.string(), tips: z.array(z.string()), theirs: z.optional(z.boolean()) }),
    }),
  ),
);
export type Landing = z.output<typeof Landing>;
