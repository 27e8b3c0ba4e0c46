import type { Entry } from '../operation.ts';

const access = 'read';

export const boardOperations = {
  board_overview: {
    summary: 'Show what needs a person, the live runs and the spend',
    access,
    load: async () => (await import('./overview.ts')).overview,
  },
  board_columns: { summary: 'List tasks by column', access, load: async () => (await import('./columns.ts')).columns },
  board_graph: {
    summary: 'List the dependencies, with the longest chain',
    access,
    load: async () => (await import('./graph.ts')).graph,
  },
  board_task: {
    summary: "Show a task's phases, runs, rounds and receipt",
    access,
    load: async () => (await import('./task.ts')).detail,
  },
  board_diff: { summary: "Show a task's diff", access, load: async () => (await import('./diff.ts')).diff },
  board_output: { summary: "Show one run's output", access, load: async () => (await import('./output.ts')).output },
  board_deliverable: {
    summary: 'Read a deliverable',
    access,
    load: async () => (await import('./files.ts')).deliverable,
  },
  board_repositories: {
    summary: 'Show who holds each repository',
    access,
    load: async () => (await import('./repositories.ts')).repositories,
  },
} satisfies Record<string, Entry>;
