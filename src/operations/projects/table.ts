import type { Entry } from '../operation.ts';

export const projectOperations = {
  project_create: {
    summary: 'Create a project',
    access: 'write',
    load: async () => (await import('./create.ts')).create,
  },
  project_get: {
    summary: 'Show a project, with its tasks counted by status',
    access: 'read',
    load: async () => (await import('./read.ts')).get,
  },
  project_list: { summary: 'List projects', access: 'read', load: async () => (await import('./read.ts')).list },
  project_archive: {
    summary: 'Archive a project; its tasks stay',
    access: 'write',
    load: async () => (await import('./archive.ts')).archive,
  },
} satisfies Record<string, Entry>;
