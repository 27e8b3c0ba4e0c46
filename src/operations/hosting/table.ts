import type { Entry } from '../operation.ts';

const administration = { access: 'person', serverWide: true } as const;

export const hostingOperations = {
  whoami: {
    summary: 'Show your name and role, and the operations open to you',
    access: 'read',
    serverWide: true,
    load: async () => (await import('./whoami.ts')).whoami,
  },
  user_create: {
    summary: "Add a user to this machine's server, and show its token once",
    ...administration,
    load: async () => (await import('./users.ts')).create,
  },
  user_list: { summary: 'List the users', ...administration, load: async () => (await import('./users.ts')).list },
  user_update: {
    summary: "Change a user's role or email",
    ...administration,
    load: async () => (await import('./users.ts')).update,
  },
  user_rotate_token: {
    summary: "Replace a user's token",
    ...administration,
    load: async () => (await import('./users.ts')).rotate,
  },
  user_revoke: {
    summary: "End a user's access at once",
    ...administration,
    load: async () => (await import('./users.ts')).revoke,
  },
  workspace_list: {
    summary: "List the server's workspaces",
    access: 'read',
    serverWide: true,
    load: async () => (await import('./workspaces.ts')).list,
  },
  workspace_create: {
    summary: 'Clone a git URL as a workspace of the server',
    ...administration,
    load: async () => (await import('./clone.ts')).create,
  },
  workspace_archive: {
    summary: 'Make a workspace read-only on the server; nothing is deleted',
    ...administration,
    load: async () => (await import('./workspaces.ts')).archive,
  },
  workspace_drain: {
    summary: "Switch a workspace's continuous drain on or off, or change its concurrency",
    ...administration,
    load: async () => (await import('./continuous-drain.ts')).setContinuousDrain,
  },
  project_rotate_token: {
    summary: "Replace a project's token, which ends its grants",
    access: 'write',
    load: async () => (await import('./project-tokens.ts')).rotate,
  },
  project_grant: {
    summary: 'Make a token that allows notes and links on one task',
    access: 'write',
    load: async () => (await import('./project-tokens.ts')).grant,
  },
  workspace_trust: {
    summary: 'Let agents start runs over MCP with the commands that taskgate.yaml names now',
    access: 'person',
    load: async () => (await import('./trust.ts')).trust,
  },
} satisfies Record<string, Entry>;
