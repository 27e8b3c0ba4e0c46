import * as z from 'zod/mini';
import { bytes } from '../../core/quantities.ts';
import { optional } from '../../core/schema.ts';
import { filled } from '../backlog/inputs.ts';

const NO_LIMIT = /^(none|off|unlimited|0)$/i;

export const where = {
  repos: optional(
    z.array(filled(4096)).check(z.maxLength(50)),
    "a repository to work in (default: the task's, else the current one)",
  ),
};

export const reviewerChoice = {
  reviewer_runner: optional(filled(200), 'the reviewing agent (default: one of another family)'),
  assurance_config: optional(filled(4096), 'a JSON file that chooses the assurance strategy'),
};

export const addedChecks = {
  checks: optional(
    z.array(filled(10_000)).check(z.maxLength(100)),
    'a shell command that must pass; it is added to the task',
  ),
};

export const manner = {
  memory_limit: optional(
    z.pipe(
      z.transform((value: string | number) => (NO_LIMIT.test(String(value)) ? null : value)),
      z.nullable(bytes()),
    ),
    'end a run whose processes together use more, such as 4G; or `none`',
  ),
  foreground: optional(z.boolean(), 'supervise in this process and wait; Ctrl-C then stops the run'),
  dry_run: optional(z.boolean(), 'say what would be started, and write nothing'),
};

export const reviewerModel = optional(filled(200), "the reviewer's model");

export const authoring = {
  ...where,
  runner: optional(filled(200), 'the authoring agent (default: the author setting, else the caller, else codex)'),
  model: optional(filled(200), "the author's model"),
  ...reviewerChoice,
  reviewer_model: reviewerModel,
  ...addedChecks,
  sandbox_mode: optional(
    z.enum(['read-only', 'workspace-write', 'danger-full-access']),
    "the author's access; default: workspace-write",
  ),
  ...manner,
};
