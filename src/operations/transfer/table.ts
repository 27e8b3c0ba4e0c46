import type { Entry } from '../operation.ts';

export const transferOperations = {
  backlog_import: {
    summary: "Import another tool's tasks, or an export",
    // An export may bring checks and repositories, and the path may be anywhere on this machine.
    access: 'execute',
    load: async () => (await import('./import.ts')).importTasks,
  },
  backlog_export: {
    summary: 'Write the tasks and projects as JSON Lines, without reviews, receipts or runs',
    access: 'read',
    executeFields: ['file'],
    load: async () => (await import('./export.ts')).exportTasks,
  },
} satisfies Record<string, Entry>;
