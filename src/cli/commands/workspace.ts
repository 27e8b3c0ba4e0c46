import { readFileSync } from 'node:fs';
import { type CommandGroup, command } from '../command.ts';

export const workspaceCommands: CommandGroup = {
  heading: 'Set up:',
  commands: {
    init: command({
      operation: 'workspace_init',
      arguments: '[dir]',
      view: async () => (await import('../views/init.ts')).initView,
      failed: ({ skipped }) => skipped.length > 0,
    }),
  },
};

export const checkCommands: CommandGroup = {
  heading: 'Check:',
  commands: {
    health: command({
      operation: 'workspace_health',
      view: async () => (await import('../views/health.ts')).healthView,
      failed: ({ ok }) => !ok,
    }),
    'pre-push': command({
      operation: 'push_check',
      arguments: '[name] [url]',
      fixed: {
        get updates(): string | undefined {
          return isCalledAsHook() ? readFileSync(0, 'utf8') : undefined;
        },
      },
      view: async () => (await import('../views/health.ts')).pushView,
      failed: ({ ok }) => !ok,
    }),
    deliverables: command({
      operation: 'task_deliverables',
      arguments: '<task>',
      view: async () => (await import('../views/health.ts')).deliverablesView,
      failed: ({ ok }) => !ok,
    }),
    'record-verification': command({
      operation: 'task_record_verification',
      arguments: '<task> <gate> <evidence> [result]',
      view: async () => () => '',
    }),
  },
};

/** Git gives a hook two arguments. Without them stdin is left alone, as it may never end. */
function isCalledAsHook(): boolean {
  const argv = process.argv.slice(2);
  const isValue = (index: number): boolean => /^--(root|repo|remote|base)$/.test(argv[index - 1] ?? '');
  return argv.filter((word, index) => !word.startsWith('-') && !isValue(index)).length === 3;
}
