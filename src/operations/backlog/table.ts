import type { Entry } from '../operation.ts';

/** A check is a command that will run, and a repository is where an agent will write. */
const executeFields = ['checks', 'repos'];

export const backlogOperations = {
  task_create: {
    summary: 'Add a task',
    access: 'write',
    executeFields,
    load: async () => (await import('./create.ts')).create,
  },
  task_get: {
    summary: 'Show one task, with its notes and links',
    access: 'read',
    load: async () => (await import('./get.ts')).get,
  },
  task_list: {
    summary: 'List tasks, highest number first',
    access: 'read',
    load: async () => (await import('./list.ts')).list,
  },
  task_search: {
    summary: 'Find tasks by words in their title or body',
    access: 'read',
    load: async () => (await import('./search.ts')).search,
  },
  task_ready: {
    summary: 'List the tasks that can start now, most urgent first',
    access: 'read',
    load: async () => (await import('./ready.ts')).ready,
  },
  task_history: {
    summary: "Show a task's edits, claims, notes and links",
    access: 'read',
    load: async () => (await import('./history.ts')).history,
  },
  task_stats: {
    summary: 'Count tasks, and the rounds and cost of those completed',
    access: 'read',
    load: async () => (await import('./stats.ts')).stats,
  },
  task_update: {
    summary: "Change a task's fields; empty text unsets one",
    access: 'write',
    executeFields,
    load: async () => (await import('./update.ts')).update,
  },
  task_set_title: {
    summary: "Change a task's title",
    access: 'write',
    load: async () => (await import('./update.ts')).setTitle,
  },
  task_attach: {
    summary: "Set a task's projects or trips",
    access: 'write',
    load: async () => (await import('./update.ts')).attach,
  },
  task_rename: {
    summary: "Rename a task's folder",
    access: 'write',
    load: async () => (await import('./rename.ts')).rename,
  },
  task_set_status: {
    summary: "Set a task's status",
    access: 'write',
    load: async () => (await import('./status.ts')).setStatus,
  },
  task_transition: {
    summary: 'Move a task to its next stage or status',
    access: 'write',
    load: async () => (await import('./status.ts')).transition,
  },
  task_invalidate: {
    summary: 'Cancel a task and hide it from lists; nothing is deleted',
    access: 'write',
    load: async () => (await import('./status.ts')).invalidate,
  },
  task_add_note: {
    summary: 'Add a note to a task',
    access: 'write',
    load: async () => (await import('./history.ts')).addNote,
  },
  task_link_artifact: {
    summary: 'Link a task to an issue, PR, branch, commit or decision',
    access: 'write',
    load: async () => (await import('./history.ts')).linkArtifact,
  },
  task_claim: {
    summary: 'Take a task, or the next ready one, for 30 minutes',
    access: 'write',
    executeFields: ['repos'],
    load: async () => (await import('./claim.ts')).claim,
  },
  task_release: { summary: 'Give up a claim', access: 'write', load: async () => (await import('./claim.ts')).release },
  task_wait_unblocked: {
    summary: 'Wait until nothing blocks a task',
    access: 'read',
    load: async () => (await import('./wait-unblocked.ts')).waitUnblocked,
  },
  dependencies: {
    summary: 'Show what a task waits on and what it blocks',
    access: 'read',
    load: async () => (await import('./dependencies.ts')).dependencies,
  },
  dependency_add: {
    summary: 'Make a task wait on another',
    access: 'write',
    load: async () => (await import('./dependencies.ts')).addDependency,
  },
  dependency_remove: {
    summary: 'Stop a task waiting on another',
    access: 'write',
    load: async () => (await import('./dependencies.ts')).removeDependency,
  },
  topology: {
    summary: 'Sort the open tasks into waves that can run together',
    access: 'read',
    load: async () => (await import('./topology.ts')).topology,
  },
  graph: { summary: 'Draw the dependencies', access: 'read', load: async () => (await import('./topology.ts')).graph },
  backlog_check: {
    summary: "Look for faults in the tasks' files",
    access: 'write',
    load: async () => (await import('./check.ts')).check,
  },
  backlog_reindex: {
    summary: 'Rebuild the cache of tasks',
    access: 'read',
    load: async () => (await import('./check.ts')).reindex,
  },
} satisfies Record<string, Entry>;
