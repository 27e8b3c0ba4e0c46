import type { Entry } from '../operation.ts';

export const doctorOperations = {
  doctor: {
    summary: 'Check git, the agents, the sandbox and the settings, and give the fix for each problem',
    access: 'read',
    load: async () => (await import('./doctor.ts')).doctor,
  },
} satisfies Record<string, Entry>;
