import type { Entry } from '../operation.ts';

export const workspaceOperations = {
  workspace_init: {
    summary: 'Attach Taskgate to a project: its folders, and the rules, skills and MCP server for agents',
    access: 'execute',
    load: async () => (await import('./init.ts')).init,
  },
} satisfies Record<string, Entry>;
