import type { CommandGroup } from '../command.ts';
import { workspaceCommands } from './workspace.ts';

export const commandGroups: CommandGroup[] = [workspaceCommands];
