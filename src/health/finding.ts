import * as z from 'zod/mini';

/** Something that `pre-push` or `health` objects to. The message names the fix, and never holds a secret. */
export const Problem = z.object({
  kind: z.enum([
    'secret',
    'private_marker',
    'sensitive_file',
    'local_artifact',
    'unscanned',
    'foreign_ref',
    'unreviewed_work',
    'settings',
    'task',
    'run',
    'ledger',
    'skill',
    'wiring',
  ]),
  message: z.string(),
  /** The line for .taskgate-allow that declares this a false alarm, where one can. */
  allow: z.optional(z.string()),
});
export type Problem = z.output<typeof Problem>;

/** A problem fails the check; a notice is only worth knowing. */
export type Findings = { problems: Problem[]; notices: string[] };
