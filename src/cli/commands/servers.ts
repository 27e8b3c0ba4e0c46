import type { Command } from 'commander';
import { type CommandGroup, command } from '../command.ts';

const views = (): Promise<typeof import('../views/hosting.ts')> => import('../views/hosting.ts');
const tokenView = async (): Promise<(holder: { token: string }) => string> => (await views()).tokenView;

const heading = 'Serve and share:';

/** These two are not operations: they keep running, and offer the operations to others. */
export const servers: Record<string, { heading: string; summary: string; attach(command: Command): Promise<void> }> = {
  mcp: {
    heading,
    summary: 'Serve MCP over stdio, for the agent that starts it',
    attach: async (command) => (await import('../mcp.ts')).attachMcp(command),
  },
  serve: {
    heading,
    summary: 'Serve the board, REST, live events and MCP over HTTP',
    attach: async (command) => (await import('../serve.ts')).attachServe(command),
  },
};

export const hostingCommands: CommandGroup = {
  heading,
  commands: {
    trust: command({
      operation: 'workspace_trust',
      view: async () => (await views()).trustView,
    }),
    'project rotate-token': command({
      operation: 'project_rotate_token',
      arguments: '<project>',
      view:
        async () =>
        ({ slug, token }) =>
          token ?? `${slug} has no token.`,
    }),
    'project grant': command({ operation: 'project_grant', arguments: '<task>', view: tokenView }),
    whoami: command({
      operation: 'whoami',
      view:
        async () =>
        ({ name, role, kind }) =>
          `${name} (${role}, ${kind})`,
    }),
    'user add': command({ operation: 'user_create', arguments: '<name>', view: tokenView }),
    'user list': command({ operation: 'user_list', view: async () => (await views()).usersView }),
    'user edit': command({ operation: 'user_update', arguments: '<name>', view: async () => (await views()).userView }),
    'user rotate-token': command({ operation: 'user_rotate_token', arguments: '<name>', view: tokenView }),
    'user revoke': command({
      operation: 'user_revoke',
      arguments: '<name>',
      view: async () => (await views()).userView,
    }),
    'workspace list': command({ operation: 'workspace_list', view: async () => (await views()).workspacesView }),
    'workspace create': command({
      operation: 'workspace_create',
      arguments: '<url> [name]',
      view: async () => (await views()).workspaceView,
    }),
    'workspace drain': command({
      operation: 'workspace_drain',
      arguments: '<workspace>',
      view: async () => (await views()).workspaceView,
    }),
    'workspace archive': command({
      operation: 'workspace_archive',
      arguments: '<workspace>',
      view: async () => (await views()).workspaceView,
    }),
  },
};
