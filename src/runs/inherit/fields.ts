import { type Plan, writes } from '../records/launch.ts';

/** The parts of runner.json that only task-agent's scripts read. */
export function fieldsForScripts(plan: Plan): object {
  const { application, sandbox_mode, repositories } = plan;
  return {
    review_admission: plan.goal === 'review' ? { ...plan.binding, decision: 'admitted_review' } : plan.binding,
    access_grant: {
      sandbox_mode: plan.goal === 'review' ? 'read-only' : sandbox_mode,
      granted_directories: repositories.map(({ worktree }) => worktree),
      grants_write: plan.goal !== 'review' && writes(plan) && repositories.length > 0,
    },
    application: {
      api_version: 1,
      spec: application ? `${application.path}:${application.export}` : null,
      operation: plan.operation ?? 'start',
      memory_limit_bytes: plan.settings.limits.memory ?? null,
    },
    destination_binding: application?.destination_binding,
  };
}
