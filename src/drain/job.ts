import * as z from 'zod/mini';
import { Repository } from '../git/repository.ts';
import { Isolation } from '../runs/records/isolation.ts';
import { FixedSettings, SandboxMode } from '../runs/records/launch.ts';

/** The word that makes the command a drain's supervisor. It is not for users. */
export const DRAIN_COMMAND = '_drain';

const text = z.optional(z.string());

/** Which tasks a drain may take. */
export const Scope = z.object({ project: text, labels: z.array(z.string()), ids: z.optional(z.array(z.number())) });
export type Scope = z.output<typeof Scope>;

export const Budget = z.object({
  time: z.optional(z.number()),
  tokens: z.optional(z.number()),
  cost_usd: z.optional(z.number()),
});

/** The options that bound a drain or choose its agents. One that continues a killed drain keeps them. */
export const Bounds = z.partial(
  z.object({
    project: z.string(),
    labels: z.array(z.string()),
    max_tasks: z.number(),
    max_waves: z.number(),
    max_time: z.number(),
    max_tokens: z.number(),
    max_cost_usd: z.number(),
    memory_limit: z.nullable(z.number()),
    land: Isolation.shape.land,
    checks: z.array(z.string()),
    concurrency: z.number(),
    runner: z.string(),
    model: z.string(),
    reviewer_runner: z.string(),
    reviewer_model: z.string(),
  }),
);
export type Bounds = z.output<typeof Bounds>;

/** All that a drain was asked to do. The settings are read once, so that nothing can loosen them in the night. */
export const Job = z.object({
  id: z.string(),
  root: z.string(),
  actor: z.string(),
  origin: Repository,
  branch: z.string(),
  /** What a person would type to start it again. */
  command: z.string(),
  bounds: Bounds,
  scope: Scope,
  /** One task that a person named. It is taken whatever blocked it, and gets no report page. */
  single: z.optional(z.object({ id: z.number(), permit: text })),
  concurrency: z.number(),
  max_tasks: z.optional(z.number()),
  watch: z.boolean(),
  budget: Budget,
  land: z.optional(Isolation.shape.land),
  push: z.boolean(),
  settings: FixedSettings,
  /** The author of new work. The supervisor has no caller to go by, so the launcher chose. */
  author: z.optional(z.object({ name: z.string(), rule: z.string() })),
  request: z.object({
    runner: text,
    reviewer_runner: text,
    assurance_config: text,
    model: text,
    reviewer_model: text,
    checks: z.optional(z.array(z.string())),
    sandbox_mode: z.optional(SandboxMode),
    memory_limit: z.nullish(z.number()),
  }),
});
export type Job = z.output<typeof Job>;
