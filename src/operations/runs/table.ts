import type { Entry } from '../operation.ts';

export const runOperations = {
  run_start: {
    summary: 'Take a task through author, checks, review and rework to completed',
    access: 'execute',
    load: async () => (await import('./run.ts')).run,
  },
  run_author: {
    summary: 'Start the author alone, on new work or on rework',
    access: 'execute',
    load: async () => (await import('./steps.ts')).author,
  },
  run_review: {
    summary: 'Start the checks and the bound reviewer',
    access: 'execute',
    load: async () => (await import('./steps.ts')).review,
  },
  run_product_review: {
    summary: 'Review, with a verdict on the product in use',
    access: 'execute',
    load: async () => (await import('./scrutiny.ts')).productReview,
  },
  run_review_candidate: {
    summary: 'Review, with a verdict on each hard constraint',
    access: 'execute',
    load: async () => (await import('./scrutiny.ts')).reviewCandidate,
  },
  task_submit: {
    summary: 'Hand work done outside Taskgate to the checks and a reviewer',
    access: 'execute',
    load: async () => (await import('./outside.ts')).submit,
  },
  run_reattach: {
    summary: 'Give a run whose watcher died a new one',
    access: 'execute',
    load: async () => (await import('./steps.ts')).reattach,
  },
  run_stop: {
    summary: 'Stop a run and every process that it started',
    access: 'write',
    load: async () => (await import('./ending.ts')).stop,
  },
  run_wait: {
    summary: 'Follow a run until it ends',
    access: 'read',
    load: async () => (await import('./watching.ts')).wait,
  },
  run_status: {
    summary: "Show where a task's run stands",
    access: 'read',
    load: async () => (await import('./status.ts')).status,
  },
  run_list: { summary: 'List the live runs', access: 'read', load: async () => (await import('./status.ts')).ps },
  run_logs: {
    summary: 'Show what the agents and checks did',
    access: 'read',
    load: async () => (await import('./watching.ts')).logs,
  },
  run_trace: {
    summary: "Show a task's trace",
    access: 'read',
    load: async () => (await import('./watching.ts')).trace,
  },
  task_accept: {
    summary: 'Complete a task on your own word, recorded as an override',
    access: 'person',
    load: async () => (await import('./ending.ts')).accept,
  },
  run_abandon: {
    summary: 'Give up on a run or a hold that can no longer be reached',
    access: 'person',
    load: async () => (await import('./ending.ts')).abandon,
  },
  prompt_get: {
    summary: 'Print the guidance that an author or a reviewer is given',
    access: 'read',
    load: async () => (await import('./prompt.ts')).prompt,
  },
  demo: {
    summary: 'Watch scripted agents drain four tasks, in a scratch folder',
    access: 'person',
    load: async () => (await import('../demo/demo.ts')).demo,
  },
} satisfies Record<string, Entry>;
