import { type CommandGroup, command } from '../command.ts';

export const workspaceCommands: CommandGroup = {
  heading: 'Set up:',
  commands: {
    init: command({
      operation: 'workspace_init',
      arguments: '[dir]',
      view:
        async () =>
        ({ root, created }) =>
          created.length > 0 ? `Created ${created.join(', ')} in ${root}.` : `${root} is already a workspace.`,
    }),
  },
};
