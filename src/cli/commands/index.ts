import type { CommandGroup } from '../command.ts';
import { backlogCommands, sharingCommands } from './backlog.ts';
import { doctorCommands } from './doctor.ts';
import { drainCommands } from './drain.ts';
import { projectCommands } from './projects.ts';
import { runCommands, watchCommands } from './runs.ts';
import { hostingCommands } from './servers.ts';
import { transferCommands } from './transfer.ts';
import { checkCommands, workspaceCommands } from './workspace.ts';

export const commandGroups: CommandGroup[] = [
  runCommands,
  drainCommands,
  watchCommands,
  backlogCommands,
  sharingCommands,
  projectCommands,
  transferCommands,
  checkCommands,
  hostingCommands,
  workspaceCommands,
  doctorCommands,
];
