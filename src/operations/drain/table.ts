import type { Entry } from '../operation.ts';

export const drainOperations = {
  drain_start: {
    summary: 'Work the whole backlog in parallel, and land what is reviewed and green',
    access: 'execute',
    load: async () => (await import('./start.ts')).start,
  },
  drain_status: {
    summary: 'Show the running drains, or the last one',
    access: 'read',
    load: async () => (await import('./control.ts')).status,
  },
  drain_stop: {
    summary: 'Stop a drain and its agents; the next one continues their tasks',
    access: 'write',
    load: async () => (await import('./control.ts')).stop,
  },
  drain_set: {
    summary: "Change a running drain's concurrency",
    access: 'execute',
    load: async () => (await import('./control.ts')).set,
  },
  task_land: {
    summary: 'Land an approved task that is waiting on its branch',
    access: 'person',
    load: async () => (await import('./single.ts')).land,
  },
  task_reject: {
    summary: 'Send a task that is waiting to land back to its author',
    access: 'person',
    load: async () => (await import('./single.ts')).reject,
  },
  task_decompose: {
    summary: 'Have a read-only planner split a task into subtasks',
    access: 'execute',
    load: async () => (await import('./decompose.ts')).decompose,
  },
  checkouts_clean: {
    summary: 'Show and reclaim the disk space of private checkouts',
    access: 'execute',
    load: async () => (await import('./clean.ts')).clean,
  },
} satisfies Record<string, Entry>;
