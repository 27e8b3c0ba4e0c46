import type { Entry } from '../operation.ts';

export const queryOperations = {
  task_state: {
    summary: "Give a task's phase, gates, review and processes",
    access: 'read',
    load: async () => (await import('./state.ts')).state,
  },
  task_phases: {
    summary: "Give a task's phases, each with its cause",
    access: 'read',
    load: async () => (await import('./phases.ts')).phases,
  },
  task_actuality: {
    summary: "Say how lately a task's files were written",
    access: 'read',
    load: async () => (await import('./phases.ts')).actuality,
  },
  task_admission: {
    summary: 'Say whether a task may write a repository now, and if not why',
    access: 'read',
    load: async () => (await import('./admission.ts')).admission,
  },
  task_verify: {
    summary: "Print a task's receipt and recheck it",
    access: 'read',
    load: async () => (await import('./verify.ts')).verify,
  },
} satisfies Record<string, Entry>;
