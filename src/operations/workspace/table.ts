import type { Entry } from '../operation.ts';

export const workspaceOperations = {
  workspace_init: {
    summary: 'Make a folder a workspace',
    access: 'execute',
    load: async () => (await import('./init.ts')).init,
  },
} satisfies Record<string, Entry>;
