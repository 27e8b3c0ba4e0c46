import type { Entry } from '../operation.ts';

export const healthOperations = {
  workspace_health: {
    summary: 'Check tasks, runs, ledgers, skills, rules and files for faults and leaks, and name each fix',
    // It tells where this machine's secrets are.
    access: 'execute',
    load: async () => (await import('./health.ts')).health,
  },
  push_check: {
    summary: 'Check the commits that a push would publish for secrets, private text and unreviewed work',
    access: 'execute',
    load: async () => (await import('./pre-push.ts')).prePush,
  },
  task_deliverables: {
    summary: "Check a task's deliverables against their manifest",
    access: 'read',
    load: async () => (await import('./artifacts.ts')).deliverables,
  },
  task_record_verification: {
    summary: "Add a gate's result and evidence to a task's verification.md",
    access: 'write',
    load: async () => (await import('./artifacts.ts')).recordVerification,
  },
} satisfies Record<string, Entry>;
