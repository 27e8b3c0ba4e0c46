import { type CommandGroup, command } from '../command.ts';

const views = (): Promise<typeof import('../views/transfer.ts')> => import('../views/transfer.ts');

export const transferCommands: CommandGroup = {
  heading: 'Import and export:',
  commands: {
    import: command({
      operation: 'backlog_import',
      arguments: '<path>',
      view: async () => (await views()).importView,
      failed: ({ unreadable }) => unreadable > 0,
    }),
    export: command({ operation: 'backlog_export', arguments: '[file]', view: async () => (await views()).exportView }),
  },
};
