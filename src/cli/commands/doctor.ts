import { type CommandGroup, command } from '../command.ts';

export const doctorCommands: CommandGroup = {
  heading: 'Set up:',
  commands: {
    doctor: command({
      operation: 'doctor',
      view: async () => (await import('../views/doctor.ts')).doctorView,
      failed: ({ ok }) => !ok,
    }),
  },
};
